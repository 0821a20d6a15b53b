"""Commands, wiring, the frame loop and autosave. No editing rule lives here."""

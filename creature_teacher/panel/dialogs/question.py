"""The shell's question."""

from creature_teacher.panel.dialogs.modal import answered, modal
from creature_teacher.panel.toolkit.text import paragraph
from creature_teacher.panel.toolkit.ui import Ui
from creature_teacher.studio.view.shell_status import Question


def ask(ui: Ui, question: Question) -> None:
    with modal(ui, "question", "", 460):
        paragraph(ui, question.text, size=ui.sizes.font + 1)
        answer = answered(ui, [(f"answer:{choice}", choice) for choice in question.choices])
        if answer is not None:
            ui.send("answer", choice=question.choices[answer])

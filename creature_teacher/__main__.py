import sys

from creature_teacher.shell.cli import main

sys.exit(main())

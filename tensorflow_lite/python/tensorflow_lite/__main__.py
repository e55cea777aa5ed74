import sys

from tensorflow_lite.cli.main import main

sys.exit(main())

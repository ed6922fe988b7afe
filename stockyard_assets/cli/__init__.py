"""The stockyard command."""

import os

# With its own allocator, Arrow keeps freed memory that numpy then cannot use. It reads this when it is imported.
os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")

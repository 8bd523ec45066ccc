"""LibreOffice's documents, read and edited through its own model (UNO)."""

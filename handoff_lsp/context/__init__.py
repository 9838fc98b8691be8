"""git, `.planning/` and the BMAD status, turned into facts. The only code that starts a process."""

//! Where the PowerShell reader finds strings, comments and commands.

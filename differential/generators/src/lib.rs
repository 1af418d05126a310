//! Generates bash and PowerShell scripts that may or may not run git.

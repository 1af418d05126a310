//! Reads PowerShell.

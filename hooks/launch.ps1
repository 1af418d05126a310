# launch.sh for Windows without Git Bash. It keeps to what Windows PowerShell 5.1 has.

$plugin = Split-Path -Parent $PSScriptRoot

function Block-Command([string] $Cause, [string] $Remedy) {
    $source = "`"$(Join-Path $plugin gate)`""
    # A release holds binaries in place of the source.
    if (Test-Path -LiteralPath "$plugin/libexec/platforms") {
        $source = "gate    # in a clone of shellgate's repository"
    }
    [Console]::Error.WriteLine("shellgate could not check this command, so it is blocked: $Cause.")
    [Console]::Error.WriteLine("Do not work around this. Ask the user to $Remedy in their own terminal:")
    [Console]::Error.WriteLine("  cargo install --locked --path $source")
    exit 2
}

$cargoHome = if ($env:CARGO_HOME) { $env:CARGO_HOME } else { "$HOME/.cargo" }
$folders = "$plugin/libexec/windows-x86_64", "$plugin/libexec", "$plugin/target/release"
$folders += "$env:PATH".Split([IO.Path]::PathSeparator) + "$cargoHome/bin"

# A relative folder lies in the project, where the agent could plant a gate of its own.
foreach ($folder in $folders -match '^([A-Za-z]:)?[\\/]') {
    $binary = "$folder/shellgate.exe"
    if (-not (Test-Path -LiteralPath $binary -PathType Leaf)) { continue }

    # It stays so if the file is no program.
    $global:LASTEXITCODE = 126
    # The binary inherits the payload, which a pipe of PowerShell's would re-encode.
    try { & $binary hook } catch { [Console]::Error.WriteLine($_) }
    if ($LASTEXITCODE -in 0, 2) { exit $LASTEXITCODE }
    Block-Command "$binary failed with status $LASTEXITCODE" 'delete that file and reinstall shellgate'
}

Block-Command "its binary is not in the plugin, on PATH or in cargo's bin folder" 'install shellgate'

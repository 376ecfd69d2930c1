# On real Windows: installs the package in dist, opens a profile through its
# association, and uninstalls.
$ErrorActionPreference = 'Stop'

function Wait-Until($what, $condition) {
    foreach ($attempt in 1..120) {
        if (& $condition) { return }
        Start-Sleep -Milliseconds 500
    }
    throw "timed out waiting for $what"
}

Start-Process (Get-Item dist/*-setup.exe).FullName /S -Wait
$installed = "$env:LOCALAPPDATA\Programs\Proflens"

# A machine without a graphics card needs Mesa's OpenGL beside the program.
$borrowed = @()
if ($env:MESA_DLLS) {
    $borrowed = Copy-Item "$env:MESA_DLLS\*.dll" $installed -PassThru
}

$stacks = Join-Path $env:TEMP 'stacks.folded'
$file = Join-Path $env:TEMP 'my profile.pprof'
Set-Content $stacks 'main;work 30'
& "$installed\proflens-cli.exe" export --to pprof -o $file $stacks
if ($LASTEXITCODE) { throw 'proflens-cli failed' }

$window = Start-Process $file -PassThru
try {
    Wait-Until 'the window' { $window.Refresh(); $window.MainWindowTitle -like '*my profile.pprof*' }
} finally {
    $window.Kill()
    $window.WaitForExit()
}

$borrowed | Remove-Item
Start-Process "$installed\uninstall.exe" /S -Wait
Wait-Until 'the uninstaller' { -not (Test-Path $installed) -and -not (Test-Path HKCU:\Software\Classes\Proflens.pprof) }
'The Windows package passes.'

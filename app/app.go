// Package app is the Proflens desktop program.
package app

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"time"

	"fyne.io/fyne/v2"
	fyneapp "fyne.io/fyne/v2/app"

	"proflens/app/internal/interrupt"
	"proflens/app/internal/launch"
	"proflens/app/internal/live"
	"proflens/app/internal/locale"
	"proflens/app/internal/native"
	"proflens/app/internal/prefs"
	"proflens/app/internal/session"
	"proflens/app/internal/session/ui"
	"proflens/assets"
	"proflens/engine"
	"proflens/internal/background"
	"proflens/internal/version"
)

// Main runs the program with the arguments of the process, until its last window closes.
func Main() {
	locale.Restore()
	options, err := launch.Parse(os.Args[1:], os.Stderr)
	switch {
	case errors.Is(err, flag.ErrHelp):
		return
	case err != nil:
		os.Exit(2)
	case options.Version:
		fmt.Println("proflens", version.String())
		return
	}
	if err := native.CheckDisplay(); err != nil {
		native.ReportStartFailure(err)
		os.Exit(1)
	}
	defer native.CatchStartFailure()
	interrupted := interrupt.Watch(2 * time.Second)
	post := background.Relay(fyne.Do)
	program := &session.Program{
		Prefs:    prefs.Open(prefs.DefaultPath()),
		Archive:  live.NewArchive(live.DefaultDir()),
		CacheDir: engine.DefaultCacheDir(),
		NoCache:  options.NoCache,
		Binaries: options.Binaries,
		Versions: options.Versions,
		Stdin:    os.Stdin,
		Dialogs:  ui.Dialogs{Files: native.ChooseFiles, Folder: native.ChooseFolder, Save: native.ChooseSave},
		NewLoop:  func() *background.Loop { return background.NewLoop(post) },
	}
	// Making a window takes as long as loading a large profile, so the two overlap.
	loads := program.Start(options.Windows)

	folder, folderErr := os.Getwd()
	a := newApp()
	native.OnOpen(func(paths []string) { post(func() { program.OpenEach(paths) }) })
	program.Show(a, loads)
	// Not a.Quit, which takes the windows apart while results for them may still be queued.
	context.AfterFunc(interrupted, func() { post(a.Driver().Quit) })
	if folderErr == nil {
		_ = os.Chdir(folder) // on macOS, making the first window moves into the bundle; only where dialogs start depends on it
	}
	a.Run()
	program.RememberWindows()                       // any that a signal or the system has closed
	if err := program.Prefs.Trouble(); err != nil { // found while the last window closed
		fmt.Fprintln(os.Stderr, "proflens:", err)
	}
	interrupt.Exit(interrupted, 0)
}

// newApp gives the app its id only once it exists. With an id from the start, Fyne keeps a file of preferences,
// which Proflens does not use: it rewrites that while the process ends, and complains at the next start if it was cut short.
func newApp() fyne.App {
	icon := fyne.NewStaticResource("proflens.png", assets.Icon)
	metadata := fyne.AppMetadata{Name: "Proflens", Version: version.String(), Icon: icon, Migrations: map[string]bool{"fyneDo": true}}
	fyneapp.SetMetadata(metadata)
	a := fyneapp.NewWithID("")
	metadata.ID = version.AppID
	fyneapp.SetMetadata(metadata)
	return a
}

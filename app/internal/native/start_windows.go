package native

import (
	"log"
	"os"

	"golang.org/x/sys/windows"
)

// A program without a console of its own prints into nothing. Borrowing the
// console that started it, if any, lets --version and usage errors be seen.
func init() {
	if isOpen(os.Stdout) && isOpen(os.Stderr) {
		return
	}
	const parentProcess = ^uintptr(0)
	if ok, _, _ := windows.NewLazySystemDLL("kernel32.dll").NewProc("AttachConsole").Call(parentProcess); ok == 0 {
		return
	}
	console, err := os.OpenFile("CONOUT$", os.O_RDWR, 0)
	if err != nil {
		return
	}
	if !isOpen(os.Stdout) {
		os.Stdout = console
	}
	if !isOpen(os.Stderr) {
		os.Stderr = console
		log.SetOutput(console)
	}
}

func isOpen(f *os.File) bool {
	_, err := f.Stat()
	return err == nil
}

func findDisplay() error { return nil }

// alert must wait for the user, so it is left out when a script reads standard error.
func alert(message string) {
	kind, _ := windows.GetFileType(windows.Handle(os.Stderr.Fd())) // unknown, when there is none
	if kind != windows.FILE_TYPE_PIPE && kind != windows.FILE_TYPE_DISK {
		_, _ = windows.MessageBox(0, wide(message), wide("Proflens"), windows.MB_OK|windows.MB_ICONERROR)
	}
}

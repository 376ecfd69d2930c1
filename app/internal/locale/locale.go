// Package locale has Fyne start in English, the language of Proflens, whatever the environment says.
//
// Fyne picks its language while its packages are initialized, before any of our main code runs. It takes the
// locale for a language tag, and logs an error where that is none, as with C.UTF-8, the usual locale of a container.
//
// Go initializes the packages that are ready in the order of their paths. This one is ready after os, so it comes
// before text/template, for which Fyne's package lang must wait. It must therefore import nothing but os.
package locale

import "os"

// overriding is the variable that outranks all others about the locale.
const overriding = "LC_ALL"

var usersValue, wasSet = os.LookupEnv(overriding)

func init() {
	_ = os.Setenv(overriding, "C") // only an invalid name or value fails
}

// Restore gives the environment back as the user had it, for the window system and for programs that Proflens starts.
// Call it first in main.
func Restore() {
	if wasSet {
		_ = os.Setenv(overriding, usersValue)
	} else {
		_ = os.Unsetenv(overriding)
	}
}

package version

import (
	"regexp"
	"testing"

	"github.com/BurntSushi/toml"
)

func TestAgreesWithFyneAppToml(t *testing.T) {
	var app struct{ Details struct{ ID, Version string } }
	if _, err := toml.DecodeFile("../../FyneApp.toml", &app); err != nil {
		t.Fatal(err)
	}
	if String() != app.Details.Version {
		t.Errorf("the programs report %s, FyneApp.toml has %s: run make version", String(), app.Details.Version)
	}
	if AppID != app.Details.ID {
		t.Errorf("the id is %s, FyneApp.toml has %s", AppID, app.Details.ID)
	}
}

// Windows version data and macOS bundles take numbers only.
func TestIsThreeNumbers(t *testing.T) {
	if !regexp.MustCompile(`^\d+\.\d+\.\d+$`).MatchString(String()) {
		t.Errorf("the version %q is not MAJOR.MINOR.PATCH", String())
	}
}

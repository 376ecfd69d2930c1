package search

import "testing"

func TestText(t *testing.T) {
	const name = "net/http.(*Server).Serve[int]"
	for typed, want := range map[string]bool{
		"server": true, " server\n": true, " ": false, "(*Server)": true, "Serve[int]": true, "^net.*Serve": true, "zzz|HTTP": true,
		"client": false, "^http": false, "zzz|": false, "[": true,
	} {
		if Text(typed)(name) != want {
			t.Errorf("%q: want %v", typed, want)
		}
	}
}

func TestDotsAndSlashesAreAlike(t *testing.T) {
	for _, typed := range []string{"com.acme.App", "com/acme/App", "acme/app.run", `^com\.acme\..*run$`} {
		for _, name := range []string{"com/acme/App.run", "com.acme.App.run"} {
			if matches := Text(typed); !matches(name) || matches("com_acme_App.run") {
				t.Errorf("%s does not tell %s from com_acme_App.run", typed, name)
			}
		}
	}
}

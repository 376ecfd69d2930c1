package search

import "testing"

func TestText(t *testing.T) {
	const name = "net/http.(*Server).Serve[int]"
	for typed, want := range map[string]bool{
		"server": true, "(*Server)": true, "Serve[int]": true, "^net.*Serve": true, "zzz|HTTP": true,
		"client": false, "^http": false, "zzz|": false, "[": true,
	} {
		if Text(typed)(name) != want {
			t.Errorf("%q: want %v", typed, want)
		}
	}
}

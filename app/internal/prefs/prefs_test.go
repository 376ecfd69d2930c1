package prefs

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func fileWith(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "settings.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// Every later release must pass this test with this very text.
func TestVersion1Opens(t *testing.T) {
	s := Open(fileWith(t, `{"version":1,"theme":"dark","width":1400,"recent":["/a"],"views":[{"name":"pool","panel":"Tags",
		"query":{"sample_type":"cpu","short_names":true,"filters":[{"kind":"tagfocus","match":"exact","key":"thread","text":"io"}]}}]}`)).Get()
	got := fmt.Sprint(s.Theme, s.Width, s.Recent, s.Views[0].Name, s.Views[0].Query.Args())
	if want := "dark1400 [/a]pool[--sample_index=cpu --tagfocus_exact=thread=io --short_names]"; got != want {
		t.Errorf("read %s, want %s", got, want)
	}
}

func TestTwoProgramsKeepEachOthersChanges(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "settings.json")
	for i, store := range []*Store{Open(path), Open(path)} {
		if err := store.Change(func(s *Settings) { Remember(&s.Recent, fmt.Sprint(i)) }); err != nil {
			t.Fatal(err)
		}
	}
	if got := Open(path).Get().Recent; !slices.Equal(got, []string{"1", "0"}) {
		t.Errorf("the recent files are %q", got)
	}
}

func TestNothingStoredIsLost(t *testing.T) {
	for text, keptAt := range map[string]string{`{"version":2,"more":1}`: "", `{"version":1,"views":[`: ".damaged"} {
		path := fileWith(t, text)
		store := Open(path)
		err := store.Change(func(s *Settings) { s.Theme = "dark" })
		if kept, _ := os.ReadFile(path + keptAt); string(kept) != text || store.Get().Theme != "dark" || (err != nil) != (keptAt == "") {
			t.Errorf("%s became %s (%v)", text, kept, err)
		}
	}
}

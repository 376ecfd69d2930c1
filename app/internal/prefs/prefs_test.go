package prefs

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"proflens/model"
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
	got := fmt.Sprint(s.Theme, s.Width, s.Opened[0].New, s.Views[0].Name, s.Views[0].Query.Args())
	if want := "dark1400 [/a]pool[--sample_index=cpu --tagfocus_exact=thread=io --short_names]"; got != want {
		t.Errorf("read %s, want %s", got, want)
	}
}

func TestTwoProgramsKeepEachOthersChanges(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "settings.json")
	for i, store := range []*Store{Open(path), Open(path)} {
		if err := store.Change(func(s *Settings) { Remember(&s.Hosts, fmt.Sprint(i)) }); err != nil {
			t.Fatal(err)
		}
	}
	if got := Open(path).Get().Hosts; !slices.Equal(got, []string{"1", "0"}) {
		t.Errorf("the hosts are %q", got)
	}
}

func TestNothingStoredIsLost(t *testing.T) {
	for text, keptAt := range map[string]string{`{"version":3,"more":1}`: "", `{"version":1,"views":[`: ".damaged"} {
		path := fileWith(t, text)
		store := Open(path)
		err := store.Change(func(s *Settings) { s.Theme = "dark" })
		if kept, _ := os.ReadFile(path + keptAt); string(kept) != text || store.Get().Theme != "dark" || (err != nil) != (keptAt == "") {
			t.Errorf("%s became %s (%v)", text, kept, err)
		}
	}
}

func change(t *testing.T, store *Store, change func(*Settings)) {
	t.Helper()
	if err := store.Change(change); err != nil {
		t.Error(err)
	}
}

func TestEveryDamagedFileIsKeptAndNamed(t *testing.T) {
	path := fileWith(t, "")
	texts := []string{"{\n\"theme\":\"dark\",}", `{"recent":"one","theme":"light"}`, "\x00\x00"}
	copies := []string{path + ".damaged", path + ".damaged-2", path + ".damaged-3"}
	var store *Store
	for i, text := range texts {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if i < 2 {
			store = Open(path)
		} else {
			change(t, store, func(s *Settings) { s.NoCache = true }) // damage while the program runs
		}
		if got := fmt.Sprint(store.Trouble()); !strings.Contains(got, copies[i]+":") || i == 0 && !strings.Contains(got, "line 2") {
			t.Errorf("the message for %q is %q", text, got)
		}
	}
	for i, text := range texts {
		if kept, _ := os.ReadFile(copies[i]); string(kept) != text {
			t.Errorf("%s holds %q, want %q", copies[i], kept, text)
		}
	}
	if again := Open(path); again.Trouble() != nil || again.Get().Theme != "light" || !again.Get().NoCache {
		t.Errorf("what could be read is lost: %+v", again.Get())
	}
}

func TestAFileAsAnEditorSavesItIsNotDamaged(t *testing.T) {
	for _, text := range []string{"\xef\xbb\xbf{\"theme\":\"dark\"}\r\n", "\xff\xfe" + strings.Join(strings.Split(`{"theme":"dark"}`, ""), "\x00") + "\x00"} {
		store := Open(fileWith(t, text))
		change(t, store, func(s *Settings) { s.NoCache = true })
		if err := store.Trouble(); err != nil || Open(store.path).Get().Theme != "dark" {
			t.Errorf("%q gives %+v (%v)", text, store.Get(), err)
		}
	}
}

func TestUnknownFieldsAreKeptAtAnyDepth(t *testing.T) {
	const kept = `{"name":"b","pin":[1],"query":{"zoom":{"at":12345678901234567890},"filters":[{"kind":"focus","text":"x","note":"n"}]}}`
	path := fileWith(t, `{"version":1,"Theme":"dark","windows":[{"a":null}],"views":[{"name":"a","query":{}},`+kept+`]}`)
	change(t, Open(path), func(s *Settings) {
		s.Theme, s.Views = "", append(s.Views[1:], View{Name: "c"})
		Remember(&s.Hosts, "/r")
	})
	text, _ := os.ReadFile(path)
	want := `{"hosts":["/r"],"version":2,"views":[` + kept + `,{"name":"c"}],"windows":[{"a":null}]}`
	if got := strings.Join(strings.Fields(string(text)), ""); got != want {
		t.Errorf("the file holds\n%s, want\n%s", got, want)
	}
}

func TestLaunchesAtTheSameMomentLoseNothing(t *testing.T) {
	path := fileWith(t, `{"version":1,}`)
	var launches sync.WaitGroup
	for i := range maxRemembered {
		launches.Go(func() { change(t, Open(path), func(s *Settings) { Remember(&s.Hosts, fmt.Sprint(i)) }) })
	}
	launches.Wait()
	copies, _ := filepath.Glob(path + ".damaged*")
	if got := Open(path).Get().Hosts; len(got) != maxRemembered || len(copies) != 1 {
		t.Errorf("the hosts are %q, and the copies %q", got, copies)
	}
}

func TestTheSizeIsClamped(t *testing.T) {
	for size, want := range map[string]string{`1400,"height":900`: "1400 900", `1e99,"height":1e9`: "5120 2880", `-5,"height":900`: "1280 760"} {
		store := Open(fileWith(t, `{"width":`+size+`}`))
		if got := fmt.Sprint(store.Get().WindowSize()); got != want || store.Trouble() != nil {
			t.Errorf("%s gives %s, want %s", size, got, want)
		}
	}
}

// Every later release must pass this test with these very files, which have each field of their release.
func TestEachReleasesFileOpensWhole(t *testing.T) {
	parsed := func(text []byte) (value map[string]any) {
		if err := json.Unmarshal(text, &value); err != nil {
			t.Fatal(err)
		}
		return value
	}
	read := func(path string) []byte {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	for file, migrated := range map[string]string{"0.1.0.json": "0.1.0-migrated.json", "0.2.0.json": "0.2.0-migrated.json", "version2.json": "version2.json"} {
		path, want := fileWith(t, string(read("testdata/"+file))), parsed(read("testdata/"+migrated))
		store := Open(path)
		if got := encode(store.Get()); store.Trouble() != nil || !reflect.DeepEqual(parsed(got), want) {
			t.Errorf("%s is read as\n%s", file, got)
		}
		if !bytes.Equal(read(path), read("testdata/"+file)) {
			t.Errorf("opening %s has changed it", file)
		}
		change(t, store, func(*Settings) {})
		if got := read(path); !reflect.DeepEqual(parsed(got), want) {
			t.Errorf("%s is saved as\n%s", file, got)
		}
	}
}

func TestTheMigrationKeepsUnknownFields(t *testing.T) {
	path := fileWith(t, `{"version":1,"x":1,"Recent":["/a","/b"],"opened":[{"new":["/b"],"y":2}],"views":[{"name":"v","panel":"Tags","z":3,"query":{"q":4}}]}`)
	change(t, Open(path), func(*Settings) {})
	text, _ := os.ReadFile(path)
	want := `{"opened":[{"new":["/b"],"y":2},{"new":["/a"]}],"version":2,"views":[{"name":"v","panel":"tags","query":{"q":4},"z":3}],"x":1}`
	if got := strings.Join(strings.Fields(string(text)), ""); got != want {
		t.Errorf("the file holds\n%s, want\n%s", got, want)
	}
}

func TestWindowsThatClosedTogetherAreKeptTogether(t *testing.T) {
	var s Settings
	at := func(seconds int) time.Time { return time.Unix(int64(seconds), 0) }
	for _, w := range []struct {
		name         string
		made, closed int
		want         string
	}{{"a", 0, 100, "a"}, {"b", 50, 110, "ab"}, {"later", 120, 130, "later"}, {"long", 60, 500, "long"}} {
		s.RememberWindow(Window{Request: model.Request{Selected: w.name}, Closed: at(w.closed)}, at(w.made))
		var got string
		for _, kept := range s.Windows {
			got += kept.Selected
		}
		if got != w.want {
			t.Errorf("after %s, the last windows are %s", w.name, got)
		}
	}
}

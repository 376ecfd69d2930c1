package session

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"proflens/fixtures"
)

const storedCPU = "process_cpu:samples:count:cpu:nanoseconds:delta"

// standInStore speaks as Parca does. Its service costs 100 every 10 s in version 1, and 300 in version 2,
// which replaced it a minute ago. The replies of real servers are tested in package fleet.
func standInStore(t *testing.T) string {
	release := time.Now().Add(-time.Minute).Truncate(10 * time.Second)
	// each calls visit for the profiles that a request picks.
	each := func(r *http.Request, prefix string, visit func(at time.Time, version string, cost int)) {
		start, _ := time.Parse(time.RFC3339, r.FormValue(prefix+"start"))
		end, _ := time.Parse(time.RFC3339, r.FormValue(prefix+"end"))
		for at := release.Add(-time.Hour + time.Second/2); at.Before(end) && at.Before(release.Add(50*time.Second)); at = at.Add(10 * time.Second) {
			version, cost := "1", 100
			if at.After(release) {
				version, cost = "2", 300
			}
			if query := r.FormValue(prefix + "query"); at.After(start) && (!strings.Contains(query, "version") || strings.Contains(query, `version="`+version)) {
				visit(at, version, cost)
			}
		}
	}
	mux := http.NewServeMux()
	for path, answer := range map[string]string{
		"types":  `{"types":[{"name":"process_cpu","sampleType":"samples","sampleUnit":"count","periodType":"cpu","periodUnit":"nanoseconds","delta":true}]}`,
		"labels": `{"labelNames":["version"]}`, "labels/version/values": `{"labelValues":["1","2"]}`,
	} {
		mux.HandleFunc("/api/profiles/"+path, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, answer) })
	}
	mux.HandleFunc("/api/profiles/query_range", func(w http.ResponseWriter, r *http.Request) {
		var series []string
		each(r, "", func(at time.Time, version string, cost int) {
			series = append(series, fmt.Sprintf(`{"labelset":{"labels":[{"name":"version","value":%q}]},"samples":[{"timestamp":%q,"value":"%d"}]}`,
				version, at.Format(time.RFC3339Nano), cost+50))
		})
		fmt.Fprintf(w, `{"series":[%s]}`, strings.Join(series, ","))
	})
	mux.HandleFunc("/api/profiles/query", func(w http.ResponseWriter, r *http.Request) {
		var stacks string
		each(r, "merge.", func(_ time.Time, version string, cost int) {
			stacks += fmt.Sprintf("main;serve;work %d thread=v%s\nmain;serve;idle 50 thread=v%[2]s\n", cost, version)
		})
		var zipped bytes.Buffer
		_ = fixtures.Stacks(stacks).Write(&zipped)
		fmt.Fprintf(w, `{"pprof":%q}`, base64.StdEncoding.EncodeToString(zipped.Bytes()))
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return "parca+" + server.URL
}

// suggestion opens the menu of the field that has the keys, and picks the items at some positions, menu after menu.
func (r *rig) suggestion(positions ...int) {
	press := func(key fyne.KeyName) {
		r.window.Fyne.Canvas().Focused().TypedKey(&fyne.KeyEvent{Name: key})
		r.settle()
	}
	press(fyne.KeyDown)
	for _, position := range positions {
		for range position + 1 {
			press(fyne.KeyDown)
		}
		press(fyne.KeyReturn)
	}
}

func TestAStoreIsAskedFromItsOwnLists(t *testing.T) {
	r, server := newRig(t), standInStore(t)
	r.connectTo(strings.Replace(server, "://", "://me:s3cr3t@", 1))
	r.suggestion(0)
	for range 3 {
		r.window.Fyne.Canvas().FocusNext()
	}
	r.suggestion(0, 0)
	r.suggestion(0, 1)
	r.window.Fyne.Canvas().FocusNext()
	r.suggestion(0, 0)
	if form := texts(r.window.Fyne.Canvas().Overlays().Top()); slices.ContainsFunc([]string{"now-5m", storedCPU, `version="2"`, `version="1"`}, func(want string) bool { return !strings.Contains(form, want) }) {
		t.Fatalf("the form has %q; the window says %q", form, r.banners())
	}
	r.window.Fyne.Canvas().Focused().TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
	r.settle()
	if title := r.window.Fyne.Title(); !strings.HasPrefix(title, `samples{version="1"}`) || !strings.Contains(title, `→ samples{version="2"}`) {
		t.Fatalf("the title is %q; the window says %q", title, r.banners())
	}
	if layers := r.trend("version").Layers; len(layers) != 2 {
		t.Errorf("the trend has the layers %v", layers)
	}
	if stored := r.program.Prefs.Get(); fmt.Sprint(stored.Hosts) != "["+server+"]" || len(stored.Opened) != 1 || strings.Contains(fmt.Sprint(stored), "s3cr3t") {
		t.Errorf("the settings are %+v", stored)
	}
}

func TestAStoresSpansAndValuesOpenAndCompare(t *testing.T) {
	r := newRig(t)
	r.dropFiles(standInStore(t) + "/?query=" + storedCPU + "&from=now-3m")
	trend := r.trend("version")
	r.wantSpans(span(0, 0), span(0, len(trend.Points)))
	r.app().OpenPoints(span(2, 5))
	r.settle()
	r.wantRow("top", "300,")
	r.wantSpans(span(0, 0), span(2, 5))
	if trend.Points[2].Total != 150 {
		t.Errorf("the trend has %+v", trend.Points[2])
	}

	r.app().OpenValue("version", "2")
	r.settle()
	r.wantRow("top", "1500,")
	r.app().OpenValue("unlisted", "x")
	r.settle()
	r.pick("Reload")
	if !strings.Contains(r.window.Fyne.Title(), "unlisted") {
		t.Errorf("a value that spans the whole trend reloads as %s", r.window.Fyne.Title())
	}
	r.trend("version")
	r.app().CompareValues("version", "1", "2")
	r.settle()
	if base, next := r.doc.Infos(); next[0].Duration != 50*time.Second || base[0].Duration > 2*time.Minute {
		t.Errorf("the versions ran for %v and %v", base[0].Duration, next[0].Duration)
	}
}

package session

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"

	"proflens/app/internal/document"
	"proflens/app/internal/live"
	"proflens/app/internal/native"
	"proflens/app/internal/prefs"
	"proflens/app/internal/session/ui"
	"proflens/fixtures"
	"proflens/internal/background"
	"proflens/model"
	"proflens/views"
)

// A rig is the program with its first window, and file dialogs that answer with chosen.
type rig struct {
	*session
	t      *testing.T
	dir    string
	chosen []string
}

func newRig(t *testing.T, plans ...document.Plan) *rig {
	t.Helper()
	return newRigIn(t, t.TempDir(), plans...)
}

// newRigIn starts a program that has its settings and its captures in a folder.
func newRigIn(t *testing.T, home string, plans ...document.Plan) *rig {
	t.Helper()
	r := &rig{t: t, dir: t.TempDir()}
	// With nothing chosen, the dialog for files is cancelled, and the others are missing.
	one := func() (string, error) {
		if len(r.chosen) == 0 {
			return "", native.ErrUnavailable
		}
		return r.chosen[0], nil
	}
	p := &Program{
		Prefs: prefs.Open(filepath.Join(home, "settings.json")), NewLoop: background.NewManualLoop,
		Archive: live.NewArchive(filepath.Join(home, "captures")),
		Dialogs: ui.Dialogs{
			Files: func(_, _ string) ([]string, error) {
				if len(r.chosen) == 0 {
					return nil, native.ErrCancelled
				}
				return r.chosen, nil
			},
			Folder: func(_, _ string) (string, error) { return one() },
			Save:   func(_, _, _ string) (string, error) { return one() },
		},
	}
	p.Show(test.NewTempApp(t), p.Start(plans))
	r.session = p.sessions[0]
	t.Cleanup(func() { // Windows deletes no folder that has a locked file
		for _, s := range p.sessions {
			s.captures.Drop()
		}
	})
	r.settle()
	return r
}

func (r *rig) settle() {
	for i := 0; i < len(r.program.sessions); i++ { //nolint:intrange // a window may open another meanwhile
		r.program.sessions[i].window.Loop.Wait()
	}
}

func (r *rig) file(name, text string) string {
	r.t.Helper()
	path := filepath.Join(r.dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		r.t.Fatal(err)
	}
	return path
}

func (r *rig) profile(name, stacks string) string {
	return r.file(name, string(fixtures.Bytes(fixtures.Stacks(stacks))))
}

func (r *rig) dropFiles(paths ...string) {
	files{r.session}.drop(paths)
	r.settle()
}

// pick runs a menu item, with the files that its dialog is to answer with.
func (r *rig) pick(label string, chosen ...string) {
	r.t.Helper()
	r.chosen = chosen
	for menus := slices.Clone(r.window.Fyne.MainMenu().Items); len(menus) > 0; menus = menus[1:] {
		for _, item := range menus[0].Items {
			if item.Label == label && item.Action != nil {
				item.Action()
				r.settle()
				return
			}
			if item.ChildMenu != nil {
				menus = append(menus, item.ChildMenu)
			}
		}
	}
	r.t.Fatalf("no menu offers %q", label)
}

// answer types into the fields of the open form, and confirms it.
func (r *rig) answer(texts ...string) {
	var last fyne.Focusable
	for _, text := range texts {
		last = r.window.Fyne.Canvas().Focused()
		last.(fyne.Shortcutable).TypedShortcut(&fyne.ShortcutSelectAll{})
		test.Type(last, text)
		r.window.Fyne.Canvas().FocusNext()
	}
	last.TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
	r.settle()
}

func (r *rig) tapButton(text string) {
	r.t.Helper()
	if overlay := r.window.Fyne.Canvas().Overlays().Top(); overlay != nil {
		for _, o := range test.LaidOutObjects(overlay) {
			if b, ok := o.(fyne.Tappable); ok && buttonText(o) == text {
				test.Tap(b)
				r.settle()
				return
			}
		}
	}
	r.t.Fatalf("no dialog offers %q", text)
}

// banners returns the messages at the top of the window.
func (r *rig) banners() string {
	var texts []string
	frame := r.window.Fyne.Content().(*fyne.Container).Objects[0].(*fyne.Container)
	for _, banner := range frame.Objects[:2] {
		for _, o := range test.LaidOutObjects(banner) {
			if label, ok := o.(*widget.Label); ok {
				texts = append(texts, label.Text)
			}
		}
	}
	return strings.Join(texts, "")
}

// want checks the title, the panel, and how the first row of its table starts.
func (r *rig) want(title, panel, row string) {
	r.t.Helper()
	if r.window.Table() == nil {
		r.t.Fatalf("there is no table, and the window says %q", r.banners())
	}
	var table strings.Builder
	if err := r.window.Table()().WriteCSV(&table); err != nil {
		r.t.Fatal(err)
	}
	_, rows, _ := strings.Cut(table.String(), "\n")
	if r.window.Fyne.Title() != title+" — Proflens" || r.panel() != panel || !strings.HasPrefix(rows, row) {
		r.t.Fatalf("%q shows %s with\n%s%s\nwant %q, %s and %s", r.window.Fyne.Title(), r.panel(), table.String(), r.banners(), title, panel, row)
	}
}

// wantRow is want for any title.
func (r *rig) wantRow(panel, row string) {
	r.t.Helper()
	r.want(strings.TrimSuffix(r.window.Fyne.Title(), " — Proflens"), panel, row)
}

// fault returns the message of a panel that has failed.
func (r *rig) fault() string {
	for _, o := range test.LaidOutObjects(r.window.Fyne.Content()) {
		if label, ok := o.(*widget.Label); ok && strings.Contains(label.Text, "internal fault") {
			return label.Text
		}
	}
	return ""
}

// useSettings gives the program a settings file with a text.
func (r *rig) useSettings(text string) {
	r.program.Prefs = prefs.Open(r.file(".settings.json", text))
	r.window.RefreshMenus()
}

// serveBytes returns the address of a server that has one answer.
func serveBytes(t *testing.T, answer []byte) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(answer) }))
	t.Cleanup(server.Close)
	return server.URL
}

// buttonText returns the text of a button, or of a widget that extends one.
func buttonText(o fyne.CanvasObject) string {
	if _, isButton := o.(interface{ SetIcon(fyne.Resource) }); !isButton {
		return ""
	}
	return reflect.ValueOf(o).Elem().FieldByName("Text").String()
}

func (r *rig) panel() string      { return string(r.window.Request().Panel) }
func (r *rig) query() model.Query { return r.window.Request().Query }

// request changes the request, as a saved view would.
func (r *rig) request(change func(*model.Request)) {
	request := r.window.Request()
	change(&request)
	r.window.Apply(request)
}

func (r *rig) setQuery(q model.Query) { r.request(func(r *model.Request) { r.Query = q }) }
func (r *rig) selectFunction(function string) {
	r.request(func(r *model.Request) { r.Selected = function })
}
func (r *rig) series() *model.Series { return r.doc.Contents().Series }
func (r *rig) app() panelActions     { return panelActions{r.session} }

func (r *rig) commandArgs() ([]string, []string) {
	line, _, omitted := r.exporter.Command()
	return line.Args(), omitted
}

func (r *rig) earlier() (last views.Entry, opened []views.Entry) { return recent{r.session}.entries() }
func (r *rig) captureItems() []*fyne.MenuItem                    { return r.captures.FileItems()[1].ChildMenu.Items }

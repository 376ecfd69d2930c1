package session

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"proflens/fixtures"
)

// Whatever a hasty user does, and in whatever order results arrive, the window ends on the right table.
func TestRandomUse(t *testing.T) {
	for seed := range uint64(3) {
		random, r := rand.New(rand.NewPCG(seed, 0)), newRig(t)
		paths := []string{r.file("bad.html", "<html>"), filepath.Join(r.dir, "missing")}
		for i, name := range []string{"a.pb", "b.pb"} {
			paths = append(paths, r.file(name, string(fixtures.Bytes(fixtures.Generate(fixtures.Shape{Samples: 300, Functions: 60, Seed: seed, Run: uint64(i)})))))
		}
		for range 300 {
			switch n := random.IntN(20); {
			case n == 0 || r.idle():
				files{r.session}.drop([]string{oneOf(random, paths)})
			case n < 7:
				oneOf(random, r.harmlessActions())()
			case n < 13:
				r.useFocused(random)
			case n == 13:
				r.window.Fyne.Canvas().FocusNext()
			case n < 17:
				r.window.Loop.Step()
			default:
				r.settle()
			}
			if overlay := r.window.Fyne.Canvas().Overlays().Top(); overlay != nil {
				overlay.Hide()
			}
		}
		r.settle()
		r.dropFiles(paths[2])
		if r.fault() != "" {
			t.Fatalf("seed %d: %s", seed, r.fault())
		}
		r.pick("Top")
		r.window.Fyne.Canvas().Focused().TypedKey(&fyne.KeyEvent{Name: fyne.KeyEscape})
		r.settle()
		want, err := r.doc.Analysis.Top(t.Context(), r.query())
		var got strings.Builder
		if err != nil || r.window.Table()().WriteCSV(&got) != nil || strings.Count(got.String(), "\n") != len(want.Rows)+1 {
			t.Fatalf("seed %d: %q shows\n%s\nwant %d rows (%v)", seed, r.query().Args(), got.String(), len(want.Rows), err)
		}
		for _, row := range want.Rows {
			if flat := strconv.FormatInt(row.Flat, 10); !slices.ContainsFunc(strings.Split(got.String(), "\n"),
				func(line string) bool { return strings.HasPrefix(line, flat+",") && strings.Contains(line, row.Name) }) {
				t.Fatalf("seed %d: %+v is not in\n%s", seed, row, got.String())
			}
		}
	}
}

func oneOf[T any](random *rand.Rand, all []T) T { return all[random.IntN(len(all))] }

// harmlessActions leaves out the items that open a dialog or a window, close one, or only take time.
func (r *rig) harmlessActions() []func() {
	var actions []func()
	for menus := slices.Clone(r.window.Fyne.MainMenu().Items); len(menus) > 0; menus = menus[1:] {
		for _, item := range menus[0].Items {
			switch {
			case strings.HasSuffix(item.Label, "…") || slices.Contains([]string{"New window", "Close window", "Quit", "Theme", "Open the sample"}, item.Label):
			case item.ChildMenu != nil:
				menus = append(menus, item.ChildMenu)
			case item.Action != nil:
				actions = append(actions, item.Action)
			}
		}
	}
	return actions
}

func (r *rig) useFocused(random *rand.Rand) {
	focused := r.window.Fyne.Canvas().Focused()
	if focused == nil {
		return
	}
	if tappable, ok := focused.(fyne.Tappable); ok && random.IntN(3) == 0 {
		size := focused.(fyne.CanvasObject).Size()
		test.TapAt(tappable, fyne.NewPos(size.Width*random.Float32(), min(size.Height, 200)*random.Float32()))
		return
	}
	if random.IntN(3) == 0 {
		focused.TypedRune(oneOf(random, []rune("sglfxmwpurh+-[]:")))
		return
	}
	focused.TypedKey(&fyne.KeyEvent{Name: oneOf(random, []fyne.KeyName{
		fyne.KeyDown, fyne.KeyDown, fyne.KeyUp, fyne.KeyLeft, fyne.KeyRight, fyne.KeyEnd, fyne.KeyReturn, fyne.KeyEscape,
	})})
}

package e2e

import (
	"bufio"
	"fmt"
	"io"
	"net/url"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"proflens/internal/testinput"
)

// A screen is an X server without a window manager, and a connection to it.
type screen struct {
	t       *testing.T
	display string
	x       *xgb.Conn
	root    xproto.Window
}

func init() { xgb.Logger.SetOutput(io.Discard) } // it remarks on the missing Xauthority

func newScreen(t *testing.T, options ...string) *screen {
	t.Helper()
	// With -displayfd the server takes a free display, and prints it once it is ready.
	server := exec.Command(testinput.Program(t, "Xvfb"), append([]string{"-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset"}, options...)...)
	out, err := server.StdoutPipe()
	check(t, err)
	check(t, server.Start())
	t.Cleanup(func() {
		check(t, server.Process.Signal(syscall.SIGTERM))
		_ = server.Wait() // how it ends says nothing about Proflens
	})
	number, err := bufio.NewReader(out).ReadString('\n')
	check(t, err)
	s := &screen{t: t, display: ":" + strings.TrimSpace(number)}
	s.x, err = xgb.NewConnDisplay(s.display)
	check(t, err)
	t.Cleanup(s.x.Close)
	s.root = xproto.Setup(s.x).DefaultScreen(s.x).Root
	return s
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (s *screen) atom(name string) xproto.Atom {
	reply, err := xproto.InternAtom(s.x, false, uint16(len(name)), name).Reply()
	check(s.t, err)
	return reply.Atom
}

// property is empty where the window lacks it, or has just gone.
func (s *screen) property(w xproto.Window, name string) string {
	reply, err := xproto.GetProperty(s.x, false, w, s.atom(name), xproto.AtomAny, 0, 1024).Reply()
	if err != nil {
		return ""
	}
	return string(reply.Value)
}

func (s *screen) title(w xproto.Window) string { return s.property(w, "_NET_WM_NAME") }

func (s *screen) visibleWindows() []xproto.Window {
	tree, err := xproto.QueryTree(s.x, s.root).Reply()
	check(s.t, err)
	return slices.DeleteFunc(tree.Children, func(w xproto.Window) bool {
		attributes, err := xproto.GetWindowAttributes(s.x, w).Reply()
		return err != nil || attributes.MapState != xproto.MapStateViewable
	})
}

// waitForWindow returns the window whose title holds all the words.
func (s *screen) waitForWindow(words ...string) (found xproto.Window) {
	s.t.Helper()
	eventually(s.t, fmt.Sprintf("a title with %q", words), func() bool {
		return slices.ContainsFunc(s.visibleWindows(), func(w xproto.Window) bool {
			found = w
			title := s.title(w)
			return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(title, word) })
		})
	})
	return found
}

// send delivers a client message, of up to five values.
func (s *screen) send(w xproto.Window, kind string, values ...uint32) {
	data := make([]uint32, 5)
	copy(data, values)
	message := xproto.ClientMessageEvent{Format: 32, Window: w, Type: s.atom(kind), Data: xproto.ClientMessageDataUnionData32New(data)}
	check(s.t, xproto.SendEventChecked(s.x, false, w, 0, string(message.Bytes())).Check())
}

// closeWindow does what a window manager does on a click on the close button.
func (s *screen) closeWindow(w xproto.Window) {
	s.send(w, "WM_PROTOCOLS", uint32(s.atom("WM_DELETE_WINDOW")))
}

// drop plays a file manager's side of XDND, version 5: it offers a text/uri-list
// over the window, lets go once that is accepted, and hands the list over.
func (s *screen) drop(target xproto.Window, paths ...string) {
	s.t.Helper()
	if s.property(target, "XdndAware") == "" {
		s.t.Fatal("the window takes no drops")
	}
	var list []byte
	for _, path := range paths {
		list = fmt.Appendf(list, "%s\r\n", &url.URL{Scheme: "file", Path: path})
	}
	source, err := xproto.NewWindowId(s.x)
	check(s.t, err)
	xproto.CreateWindow(s.x, 0, source, s.root, 0, 0, 1, 1, 0, xproto.WindowClassInputOnly, 0, 0, nil)
	defer xproto.DestroyWindow(s.x, source)
	check(s.t, xproto.SetSelectionOwnerChecked(s.x, source, s.atom("XdndSelection"), xproto.TimeCurrentTime).Check())
	inside, err := xproto.TranslateCoordinates(s.x, target, s.root, 200, 200).Reply()
	check(s.t, err)

	s.send(target, "XdndEnter", uint32(source), 5<<24, uint32(s.atom("text/uri-list")))
	s.send(target, "XdndPosition", uint32(source), 0, uint32(inside.DstX)<<16|uint32(inside.DstY), 0, uint32(s.atom("XdndActionCopy")))
	if status := await[xproto.ClientMessageEvent](s); status.Type != s.atom("XdndStatus") || status.Data.Data32[1]&1 == 0 {
		s.t.Fatal("the window refused the drag")
	}
	s.send(target, "XdndDrop", uint32(source))
	ask := await[xproto.SelectionRequestEvent](s)
	xproto.ChangeProperty(s.x, xproto.PropModeReplace, ask.Requestor, ask.Property, ask.Target, 8, uint32(len(list)), list)
	answer := xproto.SelectionNotifyEvent{Time: ask.Time, Requestor: ask.Requestor, Selection: ask.Selection, Target: ask.Target, Property: ask.Property}
	xproto.SendEvent(s.x, false, ask.Requestor, 0, string(answer.Bytes()))
	if await[xproto.ClientMessageEvent](s).Type != s.atom("XdndFinished") {
		s.t.Fatal("the window did not finish the drop")
	}
}

// await returns the next event of one type.
func await[E xgb.Event](s *screen) (event E) {
	s.t.Helper()
	eventually(s.t, fmt.Sprintf("a %T", event), func() (arrived bool) {
		next, err := s.x.PollForEvent()
		if err != nil {
			s.t.Fatal(err)
		}
		event, arrived = next.(E)
		return arrived
	})
	return event
}

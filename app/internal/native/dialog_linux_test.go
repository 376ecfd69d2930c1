package native

import (
	"bufio"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"

	"proflens/internal/testinput"
)

// bareDesktop has no portal, and no programs but those put into the folder returned.
func bareDesktop(t *testing.T) string {
	dir := t.TempDir()
	t.Setenv("WAYLAND_DISPLAY", filepath.Join(dir, "no-compositor"))
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+filepath.Join(dir, "no-bus"))
	t.Setenv("PATH", dir)
	return dir
}

func addProgram(t *testing.T, dir, name, script string) {
	check(t, os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+script), 0o755))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestNoDialogOnABareDesktop(t *testing.T) {
	bareDesktop(t)
	if _, err := ChooseFiles("Open", ""); !errors.Is(err, ErrUnavailable) {
		t.Errorf("got %v, want ErrUnavailable", err)
	}
}

func TestDialogPrograms(t *testing.T) {
	for _, program := range []string{"zenity", "kdialog"} {
		t.Run(program, func(t *testing.T) {
			dir := bareDesktop(t)
			addProgram(t, dir, program, `printf '/a b|c.pprof\n/д.pb.gz\n'`)
			if got, err := ChooseFiles("Open", "/"); err != nil || !slices.Equal(got, []string{"/a b|c.pprof", "/д.pb.gz"}) {
				t.Errorf("chose %q, %v", got, err)
			}
			addProgram(t, dir, program, `for a; do case $a in */out/*) echo "${a#--filename=}";; esac; done`)
			if got, err := ChooseSave("Save", "/out", "$(x).svg"); err != nil || got != "/out/$(x).svg" {
				t.Errorf("accepting the offered name gave %q, %v", got, err)
			}
			addProgram(t, dir, program, "exit 1")
			if _, err := ChooseFolder("Merge", ""); !errors.Is(err, ErrCancelled) {
				t.Errorf("Cancel gave %v", err)
			}
			addProgram(t, dir, program, "exit 127")
			if _, err := ChooseFolder("Merge", ""); !errors.Is(err, ErrUnavailable) {
				t.Errorf("a broken program gave %v", err)
			}
		})
	}
}

// A portal answers every dialog alike, even before the call has returned.
type portal struct {
	bus    *dbus.Conn
	status uint32
	uris   []string
}

func (p portal) OpenFile(_, _ string, _ map[string]dbus.Variant) (dbus.ObjectPath, *dbus.Error) {
	results := map[string]dbus.Variant{}
	if p.status == 0 {
		results["uris"] = dbus.MakeVariant(p.uris)
	}
	err := errors.Join(
		p.bus.Emit(portalPath+"/request/other", portalRequest+".Response", uint32(1), results),
		p.bus.Emit(portalPath+"/request/ours", portalRequest+".Response", p.status, results))
	if err != nil {
		return "/", dbus.MakeFailedError(err)
	}
	return portalPath + "/request/ours", nil
}

// privateBus starts a session bus with no services, and owns the portal's name on it.
func privateBus(t *testing.T) *dbus.Conn {
	program := testinput.Program(t, "dbus-daemon")
	dir := bareDesktop(t)
	config := filepath.Join(dir, "bus.conf")
	check(t, os.WriteFile(config, []byte(`<busconfig><listen>unix:dir=`+dir+`</listen><policy context="default">
		<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`), 0o644))
	daemon := exec.Command(program, "--config-file", config, "--print-address")
	out, err := daemon.StdoutPipe()
	check(t, err)
	check(t, daemon.Start())
	t.Cleanup(func() {
		check(t, daemon.Process.Kill())
		_ = daemon.Wait() // reports the kill
	})
	address, err := bufio.NewReader(out).ReadString('\n')
	check(t, err)
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", strings.TrimSpace(address))
	bus, err := dbus.ConnectSessionBus()
	check(t, err)
	t.Cleanup(func() { check(t, bus.Close()) })
	_, err = bus.RequestName(portalName, 0)
	check(t, err)
	return bus
}

func TestPortal(t *testing.T) {
	bus := privateBus(t)
	ask := func(status uint32, uris ...string) ([]string, error) {
		check(t, bus.Export(portal{bus, status, uris}, portalPath, portalChooser))
		return ChooseFiles("Open", "/")
	}
	got, err := ask(0, "file:///c++/a%20b%23.pprof", "file:///%D0%B4.pb.gz")
	if err != nil || !slices.Equal(got, []string{"/c++/a b#.pprof", "/д.pb.gz"}) {
		t.Errorf("chose %q, %v", got, err)
	}
	if _, err := ask(1); !errors.Is(err, ErrCancelled) {
		t.Errorf("Cancel gave %v", err)
	}
	if _, err := ask(0, "smb://server/cpu.pprof"); err == nil || !strings.Contains(err.Error(), "not a local file") {
		t.Errorf("a remote file gave %v", err)
	}
}

func TestAPortalThatFailsAtOnceLeadsToTheNextDialog(t *testing.T) {
	ended := []any{uint32(2), map[string]dbus.Variant{}}
	if _, err := portalAnswer(ended, 20*time.Millisecond); !errors.Is(err, ErrUnavailable) {
		t.Errorf("a failed back end gave %v", err)
	}
	if _, err := portalAnswer(ended, 2*time.Second); !errors.Is(err, ErrCancelled) {
		t.Errorf("Escape gave %v", err)
	}
}

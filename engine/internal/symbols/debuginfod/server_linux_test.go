package debuginfod_test

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"proflens/engine"
	"proflens/internal/testinput"
	"proflens/model"
)

// inOwnNetwork reports whether the test is in a network namespace of its own. If not, it
// runs the test again in one: debuginfod listens on all addresses, and cannot be told otherwise.
func inOwnNetwork(t *testing.T) bool {
	const mark = "PROFLENS_TEST_OWN_NETWORK"
	if os.Getenv(mark) != "" {
		socket := must(unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0))
		loopback := must(unix.NewIfreq("lo"))
		loopback.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK)
		check(t, unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, loopback))
		return true
	}
	var out strings.Builder
	cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$", "-test.v")
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), mark+"=1"), &out, &out
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
	if os.Getuid() != 0 {
		cmd.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
		cmd.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}}
		cmd.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}}
	}
	if err := cmd.Start(); err != nil {
		testinput.Lacks(t, "a network namespace: "+err.Error())
	}
	if err := cmd.Wait(); err != nil || !strings.Contains(out.String(), "--- PASS") {
		t.Errorf("%v\n%s", err, &out)
	}
	return false
}

func TestARealServerGivesSymbolsBinariesAndSource(t *testing.T) {
	testinput.Program(t, "gcc")
	server := exec.Command(testinput.Program(t, "debuginfod"))
	if !inOwnNetwork(t) {
		return
	}
	const address = "http://127.0.0.1:8002"
	p := build(t)
	served := t.TempDir()
	run(t, "objcopy", "--only-keep-debug", p.path, filepath.Join(served, "program.debug"))
	run(t, "objcopy", "--strip-all", p.path, filepath.Join(served, "program"))
	check(t, os.Remove(p.path))

	server.Args = append(server.Args, "-p", "8002", "-d", filepath.Join(t.TempDir(), "index"), "-F", served)
	server.Env = []string{"HOME=" + t.TempDir()}
	server.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	check(t, server.Start())
	stop := func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	}
	defer stop()
	for _, kind := range []string{"debuginfo", "executable"} {
		awaitFile(t, address+"/buildid/"+p.id+"/"+kind)
	}

	if _, outcome := p.symbolize(t.Context()); outcome.Lacking != 1 {
		t.Errorf("unasked, got %+v", outcome)
	}
	// The server reads source where it was compiled, so ours is made to look edited since the recording.
	p.recorded = time.Now().Add(-time.Hour)
	verify := func() {
		servers := must(engine.NewDebuginfod("ima:ignore "+address+"/", nil))
		ctx := servers.Attach(t.Context())
		a, outcome := p.symbolize(ctx)
		details := must(a.Details(ctx, model.Query{}, "hot"))
		if outcome.Lacking != 0 || len(details.Lines) != 1 || details.Lines[0].Line != 1 {
			t.Fatalf("got %+v and %+v", outcome, details.Lines)
		}
		source := must(a.Listings(ctx, model.Query{}, details, engine.SourceOptions{}))[0].Source
		if !strings.HasPrefix(source.Path, p.cache) || !strings.HasPrefix(source.Lines[0], "int hot") {
			t.Errorf("the source is %+v", source)
		}
		d := must(a.Disassemble(ctx, model.Query{}, "hot", model.DisassemblyOptions{}, engine.CodeOptions{}))
		if len(d.Routines) != 1 || d.Routines[0].Binary != filepath.Join(p.cache, p.id, "executable") {
			t.Fatalf("the disassembly is %+v", d)
		}
		if first := d.Routines[0].Instructions[0]; first.Flat != 1 || !strings.HasPrefix(first.Origin[0].Text, "int hot") {
			t.Errorf("it starts with %+v", first)
		}
		if failures := servers.Failures(); len(failures) > 0 {
			t.Errorf("it failed with %q", failures)
		}
	}
	verify()

	unknown := p
	unknown.id = "0123456789abcdef"
	_, outcome := unknown.symbolize(must(engine.NewDebuginfod(address, nil)).Attach(t.Context()))
	if !slices.ContainsFunc(outcome.Binaries, func(b model.Binary) bool { return b.Problem == "no debuginfod server has it" }) {
		t.Errorf("for another build, got %+v", outcome)
	}

	stop()
	check(t, os.Remove(p.source))
	verify() // from the cache
}

// awaitFile returns when the server has indexed a file.
func awaitFile(t *testing.T, address string) {
	for range 2400 {
		response, err := http.Get(address)
		if err == nil {
			_ = response.Body.Close()
			if response.StatusCode == http.StatusOK {
				return
			}
		}
		time.Sleep(50 * time.Millisecond)
	}
	t.Fatal("the server does not have " + address)
}

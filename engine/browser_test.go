package engine_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"proflens/internal/testinput"
)

// A browser is Chromium with one tab, driven over the pipe of its DevTools protocol, so that keys and touches are real ones.
type browser struct {
	t        *testing.T
	commands *os.File
	replies  *bufio.Reader
	session  string
	sent     int
	loads    int
}

func startBrowser(t *testing.T) *browser {
	t.Helper()
	args := strings.Fields("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync --remote-debugging-pipe")
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it does not start as root otherwise
	}
	program := testinput.Program(t, "chromium")
	ctx, cancel := context.WithTimeout(context.Background(), 8*time.Minute)
	cmd := exec.CommandContext(ctx, program, append(args, "--user-data-dir="+t.TempDir(), "about:blank")...)
	theirIn, commands := pipe(t)
	replies, theirOut := pipe(t)
	cmd.ExtraFiles = []*os.File{theirIn, theirOut}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	_ = theirOut.Close() // so that its end is ours too
	b := &browser{t: t, commands: commands, replies: bufio.NewReader(replies)}
	t.Cleanup(func() {
		_, _ = commands.WriteString(`{"id":0,"method":"Browser.close"}` + "\x00")
		_ = cmd.Wait()
		cancel()
	})
	target := b.call("Target.createTarget", `"url":"about:blank"`).Result.TargetID
	b.session = b.call("Target.attachToTarget", fmt.Sprintf(`"targetId":%q,"flatten":true`, target)).Result.SessionID
	b.call("Page.enable", "")
	b.call("Runtime.enable", "")
	b.call("Emulation.setTouchEmulationEnabled", `"enabled":true`)
	return b
}

func pipe(t *testing.T) (r, w *os.File) {
	t.Helper()
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = r.Close()
		_ = w.Close()
	})
	return r, w
}

type browserMessage struct {
	ID     int
	Method string
	Error  json.RawMessage
	Result struct {
		TargetID, SessionID string
		Result              struct{ Value string }
		ExceptionDetails    json.RawMessage
	}
}

// next fails the test on any error, the page's own included.
func (b *browser) next() (m browserMessage) {
	b.t.Helper()
	text, err := b.replies.ReadBytes(0)
	if err == nil {
		err = json.Unmarshal(text[:len(text)-1], &m)
	}
	if err != nil || m.Error != nil || m.Result.ExceptionDetails != nil || m.Method == "Runtime.exceptionThrown" {
		b.t.Fatalf("chromium gave %v and %.2000s", err, text)
	}
	if m.Method == "Page.loadEventFired" {
		b.loads++
	}
	return m
}

// call takes the members of a JSON object as parameters.
func (b *browser) call(method, parameters string) browserMessage {
	b.t.Helper()
	b.sent++
	session := ""
	if b.session != "" {
		session = fmt.Sprintf(`,"sessionId":%q`, b.session)
	}
	if _, err := fmt.Fprintf(b.commands, `{"id":%d,"method":%q,"params":{%s}%s}`+"\x00", b.sent, method, parameters, session); err != nil {
		b.t.Fatal(err)
	}
	for {
		if m := b.next(); m.ID == b.sent {
			return m
		}
	}
}

// open shows a page at a width, for the test that is running.
func (b *browser) open(t *testing.T, page string, width int) {
	t.Helper()
	b.t = t
	file := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(file, []byte(page), 0o600); err != nil {
		t.Fatal(err)
	}
	b.call("Emulation.setDeviceMetricsOverride", fmt.Sprintf(`"width":%d,"height":800,"deviceScaleFactor":1,"mobile":%t`, width, width < 600))
	b.call("Page.navigate", fmt.Sprintf(`"url":%q`, "file://"+file))
	for b.value(`location.pathname.endsWith(`+fmt.Sprintf("%q", file)+`) && document.readyState`) != "complete" {
		for loads := b.loads; b.loads == loads; {
			b.next()
		}
	}
}

// value returns an expression as text. It may use one(selector), all(selector) and texts(selector).
func (b *browser) value(expression string) string {
	b.t.Helper()
	script, _ := json.Marshal(`{
		const one = selector => document.querySelector(selector), all = selector => [...document.querySelectorAll(selector)];
		const texts = selector => all(selector).map(e => e.innerText.replace(/\s+/g, " ").trim()).join(" | ");
		Promise.resolve(` + expression + `).then(String)}`)
	return b.call("Runtime.evaluate", `"awaitPromise":true,"expression":`+string(script)).Result.Result.Value
}

func (b *browser) want(expression, want string) {
	b.t.Helper()
	if got := b.value(expression); got != want {
		b.t.Errorf("%s is\n%q, want\n%q", expression, got, want)
	}
}

// wantText compares the texts of all that a selector finds, with " | " between them.
func (b *browser) wantText(selector, want string) {
	b.t.Helper()
	b.want(fmt.Sprintf("texts(%q)", selector), want)
}

// press types keys by their names, such as "Enter" or "n".
func (b *browser) press(keys ...string) {
	b.t.Helper()
	for _, key := range keys {
		text, code := key, 0
		if len(key) > 1 {
			text, code = map[string]string{"Enter": "\r"}[key], map[string]int{"Tab": 9, "Enter": 13, "Backspace": 8}[key]
		}
		b.call("Input.dispatchKeyEvent", fmt.Sprintf(`"type":"keyDown","key":%q,"text":%q,"windowsVirtualKeyCode":%d`, key, text, code))
		b.call("Input.dispatchKeyEvent", fmt.Sprintf(`"type":"keyUp","key":%q,"windowsVirtualKeyCode":%d`, key, code))
	}
}

// search replaces the text of the search box, which keeps the keys.
func (b *browser) search(text string) {
	b.t.Helper()
	b.press("Escape", "/")
	b.call("Input.insertText", fmt.Sprintf(`"text":%q`, text))
}

// back presses the browser's Back button, and waits for the page to have handled that.
func (b *browser) back() {
	b.t.Helper()
	b.value(`new Promise(resolve => {
		addEventListener("popstate", () => requestAnimationFrame(resolve), {once: true});
		history.back()})`)
}

// tap touches the middle of what a selector finds first.
func (b *browser) tap(selector string) {
	b.t.Helper()
	at := b.value(fmt.Sprintf(`(e => {
		e.scrollIntoView({block: "center"});
		window.clicked = new Promise(resolve => addEventListener("click", resolve, {once: true}));
		const r = e.getBoundingClientRect();
		return '"x":' + (r.x + r.width / 2) + ',"y":' + (r.y + r.height / 2)})(one(%q))`, selector))
	b.call("Input.dispatchTouchEvent", `"type":"touchStart","touchPoints":[{`+at+`}]`)
	b.call("Input.dispatchTouchEvent", `"type":"touchEnd","touchPoints":[]`)
	b.value("window.clicked")
}

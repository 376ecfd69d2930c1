package source

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	json "github.com/go-json-experiment/json/v1"
	"golang.org/x/mod/module"
)

// isModule passes only a module's path with one exact version: no option, pattern or query such as "latest".
func isModule(path, version string) bool {
	return module.Check(path, version) == nil && module.CanonicalVersion(version) == version
}

func (p Places) mayDownload(l library) bool {
	return isModule(l.module, l.version) && (p.Versions.Download || slices.Contains(p.Versions.Modules, l.module+"@"+l.version))
}

// download has the user's go command fetch a module, by the user's proxies and checksums, and returns its folder.
func download(ctx context.Context, g GoFolders, path, version string) (string, error) {
	// An empty folder keeps any go.mod from being read or changed.
	empty, err := os.MkdirTemp("", "proflens-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(empty)
	if err := os.WriteFile(filepath.Join(empty, "go.mod"), []byte("module empty\n"), 0o600); err != nil {
		return "", err
	}
	program, err := exec.LookPath("go")
	if err != nil && g.Root != "" {
		program = filepath.Join(g.Root, "bin", "go")
	}
	cmd := exec.CommandContext(ctx, cmp.Or(program, "go"), "mod", "download", "-json", "--", path+"@"+version)
	cmd.Dir, cmd.WaitDelay = empty, time.Second
	cmd.Env = append(os.Environ(), "GOTOOLCHAIN=local", "GOWORK=off", "GO111MODULE=on", "GIT_TERMINAL_PROMPT=0")
	var messages bytes.Buffer
	cmd.Stderr = &messages
	out, err := cmd.Output()
	var result struct{ Dir, Error string }
	if err = cmp.Or(err, json.Unmarshal(out, &result)); err != nil || result.Dir == "" {
		return "", fmt.Errorf("go could not download %s@%s: %s", path, version, cmp.Or(result.Error, string(bytes.TrimSpace(messages.Bytes())), fmt.Sprint(err)))
	}
	return result.Dir, nil
}

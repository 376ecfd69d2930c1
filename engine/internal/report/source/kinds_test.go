package source

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const secret = "TOKEN=dummy"

func TestOnlyAProgramsSourceIsRead(t *testing.T) {
	home := t.TempDir()
	for _, c := range []struct {
		name, text string
		want       bool
	}{
		{"app/main.go", "package main", true},
		{"app/START.S", "ret", true},
		{"app/config.go", "package main", true},
		{"app/config.py", "def load():\n  pass", true},
		{"app/keys.js", "export const f = (a) => a", true},
		{".cargo/registry/src/serde/lib.rs", "fn f() {}", true},
		{"app/.venv/lib/six.py", "x = 1", true},
		{"usr/include/c++/12/vector", "#ifndef _VECTOR", true},

		{"app/.env", secret, false},
		{"app/.eslintrc.js", secret, false},
		{".aws/credentials", secret, false},
		{".jupyter/notebook.py", secret, false},
		{"app/.git/hooks/check.py", secret, false},
		{"id_ed25519", secret, false},
		{"usr/include/token", secret, false},
		{"app/prod.env", secret, false},
		{"app/server.pem", secret, false},
		{"app/users.csv", secret, false},
		{"app/service-account.json", secret, false},
		{"app/values.yaml", secret, false},
		{"app/deploy.sh", secret, false},
		{"app/key.go", "-----BEGIN PRIVATE KEY-----", false},
		{"app/local_settings.py", "# The class of keys.\nKEY = 'dummy'", false},
		{"app/wp-config.php", "<?php\ndefine('DB_PASSWORD', 'dummy');", false},
		{"app/config/prod.js", "module.exports = {key: 'dummy'}", false},
	} {
		file := write(t, filepath.Join(home, c.name), c.text)
		for _, recorded := range []string{file, c.name, "/elsewhere/" + c.name, "file://" + filepath.ToSlash(file)} {
			for _, places := range []Places{{Near: home}, {Folders: []string{home}}} {
				if s := Find(recorded, places); (s.Lines != nil) != c.want || (s.Path != "") != c.want || (s.Problem == "") != c.want {
					t.Errorf("%s in %+v gives %+v", recorded, places, s)
				}
			}
		}
	}
}

func TestAScriptNeedsNoExtension(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs the permission to execute")
	}
	for text, want := range map[string]bool{"#!/usr/bin/env python3\nmain()": true, "#!/bin/sh\n" + secret: false, secret: false} {
		file := write(t, filepath.Join(t.TempDir(), "tool"), text)
		if err := os.Chmod(file, 0o755); err != nil {
			t.Fatal(err)
		}
		if s := Find(file, Places{}); (s.Lines != nil) != want {
			t.Errorf("%q gives %+v", text, s)
		}
	}
}

func TestAHiddenFolderIsReadOnceTheUserHasChosenIt(t *testing.T) {
	project := filepath.Join(t.TempDir(), ".work", "app")
	file := write(t, filepath.Join(project, "main.c"), "code")
	if s := Find(file, Places{}); s.Lines != nil || !strings.Contains(s.Problem, "hidden folder .work") {
		t.Errorf("unasked, it gives %+v", s)
	}
	for _, places := range []Places{{Near: project}, {Folders: []string{project}}} {
		if s := Find(file, places); s.Path != file {
			t.Errorf("%+v gives %+v", places, s)
		}
	}
}

func TestNoPathOrLinkLeadsToASecret(t *testing.T) {
	top := t.TempDir()
	for _, name := range []string{".env", ".aws/credentials", ".aws/login.py", "repo/.env", "repo/data.json"} {
		write(t, filepath.Join(top, name), secret)
	}
	write(t, filepath.Join(top, "repo/main.go"), "code")
	for link, target := range map[string]string{
		"repo/a.go": ".env", "repo/b.go": "a.go", "repo/c.go": "data.json", "repo/d.py": "../.aws/login.py",
		"repo/pkg": "../.aws", "repo/include": "../.aws", "repo/alias.go": "main.go",
	} {
		if err := os.Symlink(target, filepath.Join(top, link)); err != nil {
			t.Skip(err)
		}
	}
	repo := filepath.Join(top, "repo")
	if s := Find("alias.go", Places{Near: repo}); s.Lines == nil {
		t.Errorf("a link to source gives %+v", s)
	}
	folder := rapid.SampledFrom(strings.Fields(".. . repo .aws pkg include main.go"))
	base := rapid.SampledFrom(strings.Fields(".env credentials login.py data.json a.go b.go c.go d.py .env/. .env/x.go/.."))
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			parts := append(rapid.SliceOfN(folder, 0, 3).Draw(t, "folders"), base.Draw(t, "base"))
			recorded := rapid.SampledFrom([]string{"", top + "/", repo + "/", "file://" + repo + "/", "https://host/"}).Draw(t, "start") +
				strings.Join(parts, rapid.SampledFrom([]string{"/", `\`}).Draw(t, "separator"))
			if s := Find(recorded, Places{Near: repo, Folders: []string{top}}); s.Path != "" || s.Lines != nil {
				t.Fatalf("%s gives %+v", recorded, s)
			}
		}
	})
}

func TestAModulesPathVouchesForItsTopFiles(t *testing.T) {
	folder := t.TempDir()
	write(t, filepath.Join(folder, "go.mod"), "module example.org/app")
	write(t, filepath.Join(folder, "main.go"), "package main")
	for recorded, want := range map[string]bool{"example.org/app/main.go": false, "example.org/other/main.go": true} {
		if s := Find(recorded, Places{Near: folder}); s.Path == "" || s.ByNameOnly != want {
			t.Errorf("%s gives %+v", recorded, s)
		}
	}
}

func TestADownloadIsJudgedByItsRecordedPath(t *testing.T) {
	file := write(t, filepath.Join(t.TempDir(), ".cache", "source-12ab"), "#pragma once")
	if header, other := ReadCopy("/usr/include/c++/12/vector", file), ReadCopy("/srv/token", file); header.Path != file || other.Lines != nil {
		t.Errorf("got %+v and %+v", header, other)
	}
}

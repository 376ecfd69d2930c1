package main

import (
	"bytes"
	"encoding/binary"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestClaimsOnlyItsOwnExtensions(t *testing.T) {
	var claimed []string
	for _, fileType := range fileTypes {
		claimed = append(claimed, fileType.Extensions...)
	}
	for _, ours := range strings.Fields("pprof prof pb.gz pgo cpuprofile jfr folded collapsed speedscope.json") {
		if !slices.Contains(claimed, ours) {
			t.Errorf(".%s is not claimed", ours)
		}
	}
	for _, shared := range strings.Fields("gz pb txt json") {
		if slices.Contains(claimed, shared) || !slices.Contains(sharedExtensions, shared) {
			t.Errorf(".%s must be offered and not claimed", shared)
		}
	}
}

func TestPackagesCarryTheLicences(t *testing.T) {
	t.Chdir("../../..")
	out := files{}
	if err := out.addLicences("", "linux"); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"Go and its standard library", "fyne.io/fyne/v2 ", "github.com/google/pprof ",
		"glfw/LICENSE.md", "github.com/go-json-experiment/json", "theme/font/LICENSE", "SIL OPEN FONT LICENSE",
	} {
		if !bytes.Contains(out["THIRD-PARTY-LICENSES.txt"], []byte(want)) {
			t.Errorf("nothing about %q", want)
		}
	}
}

func TestAComponentWithoutALicenceStopsThePackage(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "license_test.go"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	if err := (component{"example.com/bare", dir}).addLicences(&bytes.Buffer{}); err == nil {
		t.Error("no error")
	}
}

func TestWindowsIconPointsAtItsPictures(t *testing.T) {
	t.Chdir("../../..")
	icon, err := loadIcon()
	if err != nil {
		t.Fatal(err)
	}
	ico := icon.ico()
	var sizes []int
	for entry := range slices.Chunk(ico[6:6+16*int(ico[4])], 16) {
		length, offset := binary.LittleEndian.Uint32(entry[8:]), binary.LittleEndian.Uint32(entry[12:])
		picture, err := png.Decode(bytes.NewReader(ico[offset:][:length]))
		if err != nil || byte(picture.Bounds().Dx()) != entry[0] {
			t.Fatalf("the picture of size %d does not match: %v", entry[0], err)
		}
		sizes = append(sizes, picture.Bounds().Dx())
	}
	if want := []int{16, 24, 32, 48, 64, 256}; !slices.Equal(sizes, want) {
		t.Errorf("sizes %v, want %v", sizes, want)
	}
}

// Installed systems know the types by these names.
func TestReleasedTypesKeepTheirNames(t *testing.T) {
	got := map[string]string{}
	for _, fileType := range fileTypes {
		got[fileType.ID] = fileType.MIME + " " + fileType.Parent
	}
	for id, want := range map[string]string{
		"pprof":      "application/x-pprof application/gzip",
		"cpuprofile": "application/x-cpuprofile application/json",
		"speedscope": "application/x-speedscope application/json",
		"jfr":        "application/x-jfr application/octet-stream",
		"folded":     "text/x-folded-stacks text/plain",
	} {
		if got[id] != want {
			t.Errorf("%s is %q, want %q", id, got[id], want)
		}
	}
}

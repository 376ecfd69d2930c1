package main

import (
	"slices"
	"strings"

	"proflens/engine"
)

// A fileType is a format whose extensions belong to it alone, so Proflens may
// become their default. Every system's associations are written from these.
type fileType struct {
	ID, Name   string
	MIME       string
	Parent     string // the MIME type that the content looks like
	Extensions []string
}

var fileTypes = typesOf(engine.Formats())

func typesOf(formats []engine.Format) []fileType {
	var types []fileType
	for _, f := range formats {
		if len(f.Extensions) == 0 {
			continue
		}
		t := fileType{ID: strings.ReplaceAll(f.Extensions[0], ".", "-"), Name: f.Title, Parent: f.MediaType, Extensions: f.Extensions}
		t.MIME = "application/x-" + t.ID
		if f.MediaType == "text/plain" {
			t.MIME = "text/x-" + strings.ReplaceAll(strings.ToLower(f.Name), " ", "-")
		}
		types = append(types, t)
	}
	return types
}

// sharedExtensions may hold a profile or anything else: "Open with" only.
var sharedExtensions = []string{"gz", "zst", "lz4", "pb", "txt", "json", "trace", "data"}

// Names returns the extensions that their profiler also uses as a file's whole name. Only Linux can claim those.
func (t fileType) Names() []string {
	if slices.Contains(t.Extensions, "perf.data") {
		return []string{"perf.data", "perf.data.old"}
	}
	return nil
}

// Simple returns the extensions without a dot inside. Windows and macOS look
// only at what follows a name's last dot.
func (t fileType) Simple() []string {
	var simple []string
	for _, extension := range t.Extensions {
		if !strings.Contains(extension, ".") {
			simple = append(simple, extension)
		}
	}
	return simple
}

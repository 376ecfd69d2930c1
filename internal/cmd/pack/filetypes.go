package main

import "strings"

// A fileType is a format whose extensions belong to it alone, so Proflens may
// become their default. Every system's associations are written from this table.
type fileType struct {
	ID, Name   string
	MIME       string
	Parent     string // the MIME type that the content looks like
	Extensions []string
}

var fileTypes = []fileType{
	{"pprof", "pprof profile", "application/x-pprof", "application/gzip",
		[]string{"pprof", "prof", "pgo", "pb.gz", "pprof.gz", "pprof.zst", "pprof.lz4"}},
	{"cpuprofile", "V8 CPU profile", "application/x-cpuprofile", "application/json",
		[]string{"cpuprofile", "cpuprofile.gz"}},
	{"speedscope", "speedscope profile", "application/x-speedscope", "application/json",
		[]string{"speedscope", "speedscope.json"}},
	{"jfr", "Java Flight Recorder recording", "application/x-jfr", "application/octet-stream",
		[]string{"jfr", "jfr.gz"}},
	{"folded", "Folded stacks", "text/x-folded-stacks", "text/plain",
		[]string{"folded", "collapsed", "folded.gz", "collapsed.gz"}},
}

// sharedExtensions may hold a profile or anything else: "Open with" only.
var sharedExtensions = []string{"gz", "zst", "lz4", "pb", "txt", "json"}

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

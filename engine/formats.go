package engine

import (
	"strings"

	"proflens/engine/internal/load/importer"
)

// A Format is a kind of profile that Open reads.
type Format struct {
	// Name is what Info shows, and Title what to call such a file.
	Name, Title string
	// Extensions, without the dot, are those that belong to this format alone.
	// Open goes by contents, so a profile may have any other name too.
	Extensions []string
	// MediaType is what the contents look like to other programs, such as application/json.
	MediaType string
}

var mediaTypes = map[importer.Syntax]string{
	importer.Protobuf: "application/gzip",
	importer.Binary:   "application/octet-stream",
	importer.JSON:     "application/json",
	importer.Lines:    "text/plain",
}

// Formats lists the formats that Open reads.
func Formats() []Format {
	var list []Format
	for _, f := range importer.Formats {
		list = append(list, Format{Name: f.Name, Title: f.Title, Extensions: strings.Fields(f.Own), MediaType: mediaTypes[f.Syntax]})
	}
	return list
}

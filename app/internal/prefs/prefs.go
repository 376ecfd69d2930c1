// Package prefs stores what Proflens remembers between runs, in one JSON file.
package prefs

import (
	"slices"

	"proflens/model"
)

// version changes only when a field changes its meaning. Fields may be added without that.
const version = 2

// maxRemembered is how many recent files, and folders of each kind, are kept.
const maxRemembered = 12

// Settings are the contents of the file.
type Settings struct {
	Version int `json:"version"`
	// Theme is "light", "dark", or empty to follow the system.
	Theme string `json:"theme,omitempty"`
	// Width and Height may hold anything; WindowSize makes sense of them.
	Width       float64 `json:"width,omitempty"`
	Height      float64 `json:"height,omitempty"`
	HideDetails bool    `json:"hide_details,omitempty"`
	NoCache     bool    `json:"no_cache,omitempty"`
	// Editor is a command with {file} and {line}, or empty for the first editor that is found.
	Editor string `json:"editor,omitempty"`
	// Debuginfod lists servers as $DEBUGINFOD_URLS does, and replaces that unless it is empty.
	Debuginfod string `json:"debuginfod,omitempty"`
	// The lists have the latest first.
	SourceFolders []string  `json:"source_folders,omitempty"`
	BinaryFolders []string  `json:"binary_folders,omitempty"`
	Views         []View    `json:"views,omitempty"`
	Opened        []Opening `json:"opened,omitempty"`
	// Hosts are servers, without their secrets.
	Hosts []string `json:"hosts,omitempty"`
	// Programs have the user's corrections of whose code is whose.
	Programs []Program `json:"programs,omitempty"`
	// Windows are those that were open last.
	Windows []Window `json:"last_windows,omitempty"`
}

// A View is a request under a name.
type View struct {
	Name string `json:"name"`
	model.Request
}

// A Program is one that has been profiled, with the packages and modules that the user says are its own, and those that are not.
type Program struct {
	Name    string   `json:"name"`
	Mine    []string `json:"mine,omitempty"`
	NotMine []string `json:"not_mine,omitempty"`
}

// SetProgram replaces the corrections for a program. One that has none is forgotten.
func (s *Settings) SetProgram(p Program) {
	s.Programs = slices.DeleteFunc(slices.Clone(s.Programs), func(other Program) bool { return other.Name == p.Name })
	if len(p.Mine)+len(p.NotMine) > 0 {
		s.Programs = append(s.Programs, p)
	}
}

// WindowSize returns the stored size, within what a window can be. A huge one would end the graphics driver.
func (s Settings) WindowSize() (width, height float32) {
	if s.Width < 640 || s.Height < 400 {
		return 1280, 760
	}
	return float32(min(s.Width, 5120)), float32(min(s.Height, 2880))
}

// Remember puts an entry at the head of one of the lists. A list that is longer than usual stays so.
func Remember(list *[]string, entry string) {
	*list = headed(*list, entry, func(s string) bool { return s == entry })
}

func headed[T any](list []T, entry T, replaced func(T) bool) []T {
	room := max(maxRemembered, len(list))
	rest := slices.DeleteFunc(slices.Clone(list), replaced)
	return append([]T{entry}, rest[:min(len(rest), room-1)]...)
}

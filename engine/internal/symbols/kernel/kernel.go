// Package kernel tells what the running Linux kernel says of itself: its build
// id, symbols, modules and vdso. On other systems every answer is empty.
package kernel

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"os"
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// ID returns the kernel's build id.
var ID = sync.OnceValue(func() string { return idIn("/sys/kernel/notes") })

// Release returns what `uname -r` prints.
func Release() string {
	release, _ := os.ReadFile("/proc/sys/kernel/osrelease")
	return string(bytes.TrimSpace(release))
}

// idIn returns the GNU build id among the ELF notes in a file.
func idIn(file string) string {
	const gnuBuildID = 3
	notes, _ := os.ReadFile(file)
	for order := binary.NativeEndian; len(notes) >= 12; {
		start := 12 + (uint64(order.Uint32(notes))+3)&^3
		end := start + uint64(order.Uint32(notes[4:]))
		if end > uint64(len(notes)) {
			break
		}
		if string(notes[12:start]) == "GNU\x00" && order.Uint32(notes[8:]) == gnuBuildID {
			return hex.EncodeToString(notes[start:end])
		}
		notes = notes[min((end+3)&^3, uint64(len(notes))):]
	}
	return ""
}

var moduleFile = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([\w-]+)\.ko(\.\w+)?$|^\[(\w+)\]$`) })

// ModuleName returns the module that a mapping's name would stand for, or nothing.
// perf writes the path of the module's file, or else its name in brackets.
func ModuleName(mapping string) string {
	m := moduleFile().FindStringSubmatch(path.Base(mapping))
	if m == nil {
		return ""
	}
	return strings.ReplaceAll(m[1]+m[3], "-", "_")
}

// HasModule reports whether a module is loaded at an address, and has the build id if one is given.
func HasModule(name, id string, start uint64) bool {
	list, _ := os.ReadFile("/proc/modules")
	loaded := moduleStart(string(list), name)
	return loaded != 0 && loaded == start && (id == "" || id == idIn("/sys/module/"+name+"/notes/.note.gnu.build-id"))
}

// moduleStart reads lines such as "xfs 1994752 1 - Live 0xffffffffc0a00000".
func moduleStart(list, name string) uint64 {
	for line := range strings.Lines(list) {
		if fields := strings.Fields(line); len(fields) >= 6 && fields[0] == name {
			start, _ := strconv.ParseUint(fields[5], 0, 64)
			return start
		}
	}
	return 0
}

// VDSO returns the library that the kernel puts into every process, from this process's memory.
var VDSO = sync.OnceValue(func() []byte {
	maps, _ := os.ReadFile("/proc/self/maps")
	for line := range strings.Lines(string(maps)) {
		if !strings.HasSuffix(line, " [vdso]\n") {
			continue
		}
		var start, end int64
		if _, err := fmt.Sscanf(line, "%x-%x", &start, &end); err != nil {
			return nil
		}
		return ownMemory(start, end)
	}
	return nil
})

func ownMemory(start, end int64) []byte {
	memory, err := os.Open("/proc/self/mem")
	if err != nil {
		return nil
	}
	defer func() { _ = memory.Close() }()
	data := make([]byte, end-start)
	if _, err := memory.ReadAt(data, start); err != nil {
		return nil
	}
	return data
}

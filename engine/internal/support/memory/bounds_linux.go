package memory

import (
	"io/fs"
	"math"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

func bounds(heap) []bound {
	const arena = 64 << 20 // the unit in which the runtime reserves addresses
	root := os.DirFS("/")
	return slices.Concat(machineBound(root), cgroupBounds(root),
		ulimitBound(root, unix.RLIMIT_AS, "-v", "VmSize", arena), ulimitBound(root, unix.RLIMIT_DATA, "-d", "VmData", 0))
}

// ulimitBound reads a limit of the process, and the figure of its status that counts against that.
func ulimitBound(root fs.FS, resource int, flag, counted string, granule int64) []bound {
	var limit unix.Rlimit
	if unix.Getrlimit(resource, &limit) != nil || limit.Cur > math.MaxInt64/2 {
		return nil
	}
	size := int64(limit.Cur)
	left := size - readFigures(root, "proc/self/status")[counted]
	return []bound{{name: "that ulimit " + flag + " allows", size: size, left: left, addresses: true, granule: granule}}
}

// machineBound reads what the kernel expects to be able to give without killing a process.
func machineBound(root fs.FS) []bound {
	info := readFigures(root, "proc/meminfo")
	available, ok := info["MemAvailable"]
	if !ok {
		return nil
	}
	return []bound{{name: "that this machine has", size: info["MemTotal"] + info["SwapTotal"], left: available + info["SwapFree"]}}
}

// A cgroupLayout is where a version of cgroups keeps the figures of memory.
type cgroupLayout struct{ mount, limit, usage, statPrefix string }

var (
	cgroupV1 = cgroupLayout{"sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_"}
	cgroupV2 = cgroupLayout{"sys/fs/cgroup", "memory.max", "memory.current", ""}
)

// cgroupBounds reads the limits of the process's group and of those above it. In a container
// the group's own folder may be missing, and the top one then has the container's limit.
func cgroupBounds(root fs.FS) (all []bound) {
	groups, _ := fs.ReadFile(root, "proc/self/cgroup") // without it there is no group
	for line := range strings.Lines(string(groups)) {
		_, rest, _ := strings.Cut(strings.TrimSpace(line), ":")
		controllers, group, _ := strings.Cut(rest, ":")
		layout := cgroupV2
		if slices.Contains(strings.Split(controllers, ","), "memory") {
			layout = cgroupV1
		} else if controllers != "" {
			continue
		}
		for group = path.Join("/", group); ; group = path.Dir(group) {
			all = append(all, layout.bound(root, path.Join(layout.mount, group))...)
			if group == "/" {
				break
			}
		}
	}
	return all
}

func (l cgroupLayout) bound(root fs.FS, folder string) []bound {
	const unlimited = 1 << 60 // version 1 writes a number near the largest, and version 2 "max"
	limit, ok := readNumber(root, path.Join(folder, l.limit))
	if !ok || limit > unlimited {
		return nil
	}
	usage, _ := readNumber(root, path.Join(folder, l.usage))
	// The kernel drops the cached files before it kills.
	stat := readFigures(root, path.Join(folder, "memory.stat"))
	cached := stat[l.statPrefix+"active_file"] + stat[l.statPrefix+"inactive_file"]
	return []bound{{name: "that the container or cgroup allows", size: limit, left: limit - max(usage-cached, 0)}}
}

func readNumber(root fs.FS, file string) (int64, bool) {
	text, _ := fs.ReadFile(root, file) // a missing file has no number
	n, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64)
	return n, err == nil
}

// readFigures reads lines such as "MemAvailable: 12 kB" and "active_file 4096", in bytes.
func readFigures(root fs.FS, file string) map[string]int64 {
	text, _ := fs.ReadFile(root, file) // a missing file has no figures
	figures := map[string]int64{}
	for line := range strings.Lines(string(text)) {
		words := strings.Fields(line)
		if len(words) < 2 {
			continue
		}
		if n, err := strconv.ParseInt(words[1], 10, 64); err == nil {
			if words[len(words)-1] == "kB" {
				n <<= 10
			}
			figures[strings.TrimSuffix(words[0], ":")] = n
		}
	}
	return figures
}

package memory

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

var globalMemoryStatusEx = windows.NewLazySystemDLL("kernel32.dll").NewProc("GlobalMemoryStatusEx")

// memoryStatus is MEMORYSTATUSEX. Its "page file" is all that the process may commit, in memory and on disk.
type memoryStatus struct {
	length, _                    uint32
	_, _                         uint64
	totalPageFile, availPageFile uint64
	_, _, _                      uint64
}

func bounds(heap) []bound {
	status := memoryStatus{length: uint32(unsafe.Sizeof(memoryStatus{}))}
	if ok, _, _ := globalMemoryStatusEx.Call(uintptr(unsafe.Pointer(&status))); ok == 0 {
		return nil
	}
	// Go commits memory as it allocates it.
	return []bound{{name: "that this machine has", size: int64(status.totalPageFile), left: int64(status.availPageFile), addresses: true}}
}

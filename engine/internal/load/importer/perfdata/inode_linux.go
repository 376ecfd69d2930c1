package perfdata

import (
	"golang.org/x/sys/unix"
)

// isInode reports whether a path is a regular file with an inode number. File
// systems reuse the numbers, so the generation counts too where both sides know it.
func isInode(path string, inode uint64, generation uint32) bool {
	var stat unix.Stat_t
	// An overlay may put its layer into the upper bits.
	if unix.Stat(path, &stat) != nil || stat.Mode&unix.S_IFMT != unix.S_IFREG || uint32(stat.Ino) != uint32(inode) {
		return false
	}
	file, err := unix.Open(path, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer func() { _ = unix.Close(file) }()
	const getVersion = unix.FS_IOC_GETFLAGS&^0xff00 | 'v'<<8 // FS_IOC_GETVERSION differs only in its letter
	present, err := unix.IoctlGetUint32(file, getVersion)
	return generation == 0 || err != nil || present == generation
}

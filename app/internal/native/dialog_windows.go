package native

import (
	"path/filepath"
	"runtime"
	"strings"
	"unicode/utf16"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	comdlg32            = windows.NewLazySystemDLL("comdlg32.dll")
	getOpenFileName     = comdlg32.NewProc("GetOpenFileNameW")
	getSaveFileName     = comdlg32.NewProc("GetSaveFileNameW")
	dialogError         = comdlg32.NewProc("CommDlgExtendedError")
	shell32             = windows.NewLazySystemDLL("shell32.dll")
	browseForFolder     = shell32.NewProc("SHBrowseForFolderW")
	getPathFromItemList = shell32.NewProc("SHGetPathFromIDListW")
	freeItemList        = shell32.NewProc("ILFree")
	sendMessage         = windows.NewLazySystemDLL("user32.dll").NewProc("SendMessageW")
)

const (
	ofnOverwritePrompt  = 0x2
	ofnHideReadOnly     = 0x4
	ofnNoChangeDir      = 0x8
	ofnAllowMultiSelect = 0x200
	ofnPathMustExist    = 0x800
	ofnFileMustExist    = 0x1000
	ofnExplorer         = 0x80000

	bifReturnOnlyFSDirs = 0x1
	bifUseNewUI         = 0x50
	bffmInitialized     = 1
	bffmSetSelection    = 0x467
)

// openFileName is OPENFILENAMEW.
type openFileName struct {
	size       uint32
	owner      windows.HWND
	_          uintptr
	filter     *uint16
	_          uintptr // custom filter
	_          [2]uint32
	file       *uint16
	maxFile    uint32
	_          uintptr // file title
	_          uint32
	initialDir *uint16
	title      *uint16
	flags      uint32
	_          [2]uint16
	defaultExt *uint16
	_          [4]uintptr // hook and template
	_          [2]uint32
}

// browseInfo is BROWSEINFOW.
type browseInfo struct {
	owner       windows.HWND
	_           uintptr
	displayName *uint16
	title       *uint16
	flags       uint32
	callback    uintptr
	parameter   *uint16
	_           int32
}

func choose(r request) ([]string, error) {
	// The shell's dialogs want a COM apartment, which belongs to one thread.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if windows.CoInitializeEx(0, windows.COINIT_APARTMENTTHREADED) == nil {
		defer windows.CoUninitialize()
	}
	if r.kind == openFolder {
		return askFolder(r)
	}
	return askFiles(r)
}

func askFiles(r request) ([]string, error) {
	names := make([]uint16, 1<<18) // room for thousands of files to merge
	copy(names, utf16.Encode([]rune(r.name)))
	dialog := openFileName{
		owner: ownWindow(), title: wide(r.title), initialDir: wide(r.dir),
		filter: wide("All files\x00*.*\x00"),
		file:   &names[0], maxFile: uint32(len(names)),
		flags: ofnExplorer | ofnHideReadOnly | ofnNoChangeDir | ofnPathMustExist,
	}
	dialog.size = uint32(unsafe.Sizeof(dialog))
	show := getOpenFileName
	if r.kind == saveFile {
		show = getSaveFileName
		dialog.flags |= ofnOverwritePrompt
		dialog.defaultExt = wide(strings.TrimPrefix(filepath.Ext(r.name), "."))
	} else {
		dialog.flags |= ofnAllowMultiSelect | ofnFileMustExist
	}
	if ok, _, _ := show.Call(uintptr(unsafe.Pointer(&dialog))); ok == 0 {
		if code, _, _ := dialogError.Call(); code != 0 {
			return nil, ErrUnavailable
		}
		return nil, ErrCancelled
	}
	if r.kind == saveFile {
		return []string{windows.UTF16ToString(names)}, nil
	}
	return splitSelection(names), nil
}

// splitSelection reads one whole path, or a folder followed by names. Each ends
// in a zero, and a second zero ends the list.
func splitSelection(names []uint16) []string {
	list, _, _ := strings.Cut(string(utf16.Decode(names)), "\x00\x00")
	parts := strings.Split(list, "\x00")
	if len(parts) == 1 {
		return parts
	}
	var paths []string
	for _, name := range parts[1:] {
		paths = append(paths, filepath.Join(parts[0], name))
	}
	return paths
}

// selectFirstFolder is made once, since callbacks are never freed.
var selectFirstFolder = windows.NewCallback(func(window, message, _, dir uintptr) uintptr {
	if message == bffmInitialized && dir != 0 {
		_, _, _ = sendMessage.Call(window, bffmSetSelection, 1, dir)
	}
	return 0
})

func askFolder(r request) ([]string, error) {
	path := make([]uint16, windows.MAX_PATH)
	dialog := browseInfo{
		owner: ownWindow(), title: wide(r.title), displayName: &path[0],
		flags: bifReturnOnlyFSDirs | bifUseNewUI, callback: selectFirstFolder, parameter: wide(r.dir),
	}
	item, _, _ := browseForFolder.Call(uintptr(unsafe.Pointer(&dialog)))
	if item == 0 {
		return nil, ErrCancelled
	}
	ok, _, _ := getPathFromItemList.Call(item, uintptr(unsafe.Pointer(&path[0])))
	_, _, _ = freeItemList.Call(item)
	if ok == 0 {
		return nil, ErrUnavailable
	}
	return []string{windows.UTF16ToString(path)}, nil
}

// ownWindow returns the window in front if it is ours, for a dialog to stay above.
func ownWindow() windows.HWND {
	window := windows.GetForegroundWindow()
	var process uint32
	if _, err := windows.GetWindowThreadProcessId(window, &process); err != nil || process != windows.GetCurrentProcessId() {
		return 0
	}
	return window
}

// wide converts text for Windows, where nil stands for none.
func wide(text string) *uint16 {
	if text == "" {
		return nil
	}
	return &utf16.Encode([]rune(text + "\x00"))[0]
}

package native

import (
	"log"

	"github.com/ebitengine/purego/objc"
)

// listenForOpen teaches GLFW's application delegate application:openURLs:, which
// neither GLFW nor Fyne answers. It must not touch NSApp: GLFW skips launching,
// and with it the first event, if that exists already.
func listenForOpen(push func(paths []string)) {
	keepArgumentsFromAppKit()
	openURLs := func(_ objc.ID, _ objc.SEL, _, urls objc.ID) {
		var paths []string
		for i := range objc.Send[uint](urls, objc.RegisterName("count")) {
			url := urls.Send(objc.RegisterName("objectAtIndex:"), i)
			if objc.Send[bool](url, objc.RegisterName("isFileURL")) {
				paths = append(paths, objc.Send[string](url, objc.RegisterName("fileSystemRepresentation")))
			}
		}
		push(paths)
	}
	delegate := objc.GetClass("GLFWApplicationDelegate")
	if delegate == 0 || !delegate.AddMethod(objc.RegisterName("application:openURLs:"), objc.NewIMP(openURLs), "v@:@@") {
		log.Print("proflens: cannot receive files from Finder; use File > Open")
	}
}

// keepArgumentsFromAppKit stops AppKit from sending each argument as a file to open, when Proflens has opened it already.
// AppKit reads this as a user default, and not from Info.plist. The value must be a string.
func keepArgumentsFromAppKit() {
	class := func(name string) objc.ID { return objc.ID(objc.GetClass(name)) }
	text := func(s string) objc.ID { return class("NSString").Send(objc.RegisterName("stringWithUTF8String:"), s) }
	defaults := class("NSDictionary").Send(objc.RegisterName("dictionaryWithObject:forKey:"), text("NO"), text("NSTreatUnknownArgumentsAsOpen"))
	class("NSUserDefaults").Send(objc.RegisterName("standardUserDefaults")).Send(objc.RegisterName("registerDefaults:"), defaults)
}

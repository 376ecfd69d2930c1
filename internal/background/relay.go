package background

// Relay returns a post for NewLoop that hands functions to do, in order, and runs only those that do has queued.
//
// It exists for fyne.Do, which queues a function for the UI thread only until the app quits. After that it runs the
// function on the caller's goroutine, where it would use a window that has been destroyed, or it panics over its
// closed queue. Fyne quits by itself on SIGTERM and tells nobody in time, so no flag could guard the call.
func Relay(do func(func())) (post func(func())) {
	functions := make(chan func())
	go func() {
		for f := range functions {
			enqueue(do, f)
		}
	}()
	return func(f func()) { functions <- f }
}

// enqueue lets f start only after do has returned. If do runs it in place, both wait until the process ends.
func enqueue(do func(func()), f func()) {
	returned := make(chan struct{})
	defer close(returned)
	_ = Guard(func() { // the queue is closed, and nothing is left to show a result in
		do(func() {
			<-returned
			f()
		})
	})
}

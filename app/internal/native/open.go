package native

import "sync"

// OnOpen has handle called with the files that macOS asks Proflens to open: a
// double-click in Finder, at launch or later, or a drop on the Dock icon. Call
// it once, before the first window is made. Calls come in order, off the UI
// thread. Other systems pass files as arguments, and there handle is never called.
func OnOpen(handle func(paths []string)) {
	listenForOpen((&openQueue{handle: handle}).push)
}

// An openQueue carries events out of the system's callback. That runs on the UI
// thread, at launch even before Fyne's loop does, so it must never wait.
type openQueue struct {
	handle func(paths []string)

	mu       sync.Mutex
	waiting  [][]string
	draining bool
}

func (q *openQueue) push(paths []string) {
	if len(paths) == 0 {
		return
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = append(q.waiting, paths)
	if !q.draining {
		q.draining = true
		go q.drain()
	}
}

func (q *openQueue) drain() {
	for paths := q.pop(); paths != nil; paths = q.pop() {
		q.handle(paths)
	}
}

func (q *openQueue) pop() []string {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting) == 0 {
		q.draining = false
		return nil
	}
	paths := q.waiting[0]
	q.waiting = q.waiting[1:]
	return paths
}

package waits

import (
	"strings"

	"proflens/model"
)

// A kind is what a thread waits for, as far as one function's name tells.
type kind uint8

const (
	unknown kind = iota
	// futex is a lock or a condition, and the callers may say which.
	futex
	// timedFutex is glibc's wait for a condition, a semaphore, a thread or a read-write lock.
	timedFutex
	lock
	condition
	// child is the end of a thread or a process.
	child
	// poll is any of several files, or a time.
	poll
	// transfer is a read or a write, of a file of any kind.
	transfer
	socket
	file
	timer
	work
	// signal is no wait: it ends one for a condition.
	signal
)

// status is that of a wait which is not one for work.
func (k kind) status() model.Status {
	switch k {
	case futex, timedFutex, lock, condition, child:
		return model.Sync
	case socket:
		return model.Network
	case file:
		return model.IO
	case timer:
		return model.Sleep
	case work:
		return model.Idle
	}
	return model.Other
}

// isVague reports whether a caller may tell more.
func (k kind) isVague() bool { return k == unknown || k == futex || k == timedFutex || k == transfer }

// kernelKinds has functions of Linux.
var kernelKinds = byName(map[kind]string{
	futex:     `futex_wait futex_wait_queue futex_wait_queue_me futex_do_wait futex_wait_multiple do_futex`,
	condition: `eventfd_read do_semtimedop do_msgrcv do_mq_timedreceive`,
	lock: `futex_lock_pi mutex_lock rt_mutex_slowlock rwsem_down_read_slowpath rwsem_down_write_slowpath
		locks_lock_inode_wait flock_lock_inode_wait fcntl_setlk do_lock_file_wait`,
	child: `do_wait kernel_wait4 kernel_waitid kernel_clone`,
	poll:  `do_sys_poll do_select core_sys_select io_cqring_wait`,
	socket: `sk_wait_data sk_stream_wait_memory sk_stream_wait_connect inet_stream_connect skb_wait_for_more_packets sock_alloc_send_pskb
		tcp_recvmsg tcp_sendmsg udp_recvmsg unix_stream_read_generic unix_stream_sendmsg unix_dgram_recvmsg unix_wait_for_peer
		sock_recvmsg sock_sendmsg sock_read_iter sock_write_iter sys_recvfrom sys_sendto sys_connect`,
	file: `io_schedule io_schedule_timeout folio_wait_bit_common wait_on_page_bit submit_bio_wait balance_dirty_pages jbd2_log_wait_commit
		vfs_fsync_range do_fsync rpc_wait_bit_killable request_wait_answer read_events
		pipe_read pipe_write anon_pipe_read anon_pipe_write pipe_wait_readable pipe_wait_writable n_tty_write`,
	timer: `do_nanosleep hrtimer_nanosleep timerfd_read msleep`,
	work:  `ep_poll do_epoll_wait inet_csk_accept unix_accept do_accept do_sigtimedwait sigsuspend signalfd_read inotify_read n_tty_read`,
})

// userKinds has functions of the C libraries of Linux and macOS, of Windows, and of runtimes that make their own system calls.
var userKinds = byName(map[kind]string{
	futex:      `futex_wait ulock_wait ulock_wait2 NtWaitForAlertByThreadId ZwWaitForAlertByThreadId runtime.futex`,
	timedFutex: `futex_abstimed_wait_common futex_abstimed_wait_common64 futex_abstimed_wait_cancelable64`,
	lock: `lll_lock_wait lll_lock_wait_private pthread_mutex_lock pthread_mutex_timedlock pthread_mutex_clocklock pthread_mutex_cond_lock mtx_lock
		pthread_rwlock_rdlock pthread_rwlock_wrlock pthread_rwlock_timedrdlock pthread_rwlock_timedwrlock pthread_barrier_wait pthread_once flock lockf
		psynch_mutexwait psynch_rw_rdlock psynch_rw_wrlock os_unfair_lock_lock_slow
		RtlEnterCriticalSection RtlAcquireSRWLockExclusive RtlAcquireSRWLockShared lock_contended read_contended write_contended`,
	condition: `pthread_cond_wait pthread_cond_timedwait pthread_cond_clockwait cnd_wait cnd_timedwait
		sem_wait sem_timedwait sem_clockwait new_sem_wait_slow64 psynch_cvwait semaphore_wait_trap semaphore_timedwait_trap
		RtlSleepConditionVariableSRW RtlSleepConditionVariableCS Condvar::wait Condvar::wait_timeout Parker::park Parker::park_timeout`,
	child:    `pthread_join pthread_clockjoin_ex pthread_timedjoin_ex thrd_join wait wait3 wait4 waitpid waitid`,
	poll:     `poll ppoll select pselect`,
	transfer: `read readv write writev read_nocancel write_nocancel`,
	socket:   `recv recvfrom recvmsg recvmmsg send sendto sendmsg sendmmsg connect`,
	file:     `fsync fdatasync msync sync_file_range pread pread64 preadv pwrite pwrite64 pwritev`,
	timer:    `sleep usleep nanosleep clock_nanosleep thrd_sleep mach_wait_until NtDelayExecution ZwDelayExecution`,
	work: `epoll_wait epoll_pwait epoll_pwait2 accept accept4 pause sigwait sigwaitinfo sigtimedwait sigsuspend
		kevent kevent64 workq_kernreturn
		NtWaitForWorkViaWorkerFactory ZwWaitForWorkViaWorkerFactory NtRemoveIoCompletion NtRemoveIoCompletionEx NtUserGetMessage
		runtime.stopm runtime.stoplockedm runtime.sysmon runtime.templateThread`,
	signal: `pthread_cond_signal pthread_cond_broadcast sem_post new_sem_post`,
})

// runtimeKind is for the frames outside the library. Few names of C count there, since a program may use them too.
func runtimeKind(name string) kind {
	switch {
	case name == "take_gil": // Python's
		return lock
	case name == "CFRunLoopServiceMachPort":
		return work
	case isOfC(name):
		return unknown
	}
	return userKind(name)
}

func byName(lists map[kind]string) map[string]kind {
	kinds := map[string]kind{}
	for k, list := range lists {
		for name := range strings.FieldsSeq(list) {
			kinds[name] = k
		}
	}
	return kinds
}

// plain takes off what glibc and compilers add to a name: __GI___libc_read, pthread_cond_wait@@GLIBC_2.3.2 and __mutex_lock.constprop.0.
func plain(name string) string {
	name, _, _ = strings.Cut(name, "@")
	for _, suffix := range []string{".constprop", ".isra", ".part", ".cold", ".llvm"} {
		name, _, _ = strings.Cut(name, suffix)
	}
	if !isOfC(name) {
		return name
	}
	name = strings.TrimLeft(strings.TrimPrefix(name, "__GI_"), "_")
	return strings.TrimPrefix(name, "libc_")
}

// userKind also tries the last two parts of a qualified name, and the last, since Rust's paths change from version to version.
func userKind(name string) kind {
	parts := strings.Split(strings.ReplaceAll(name, ">", ""), "::")
	last := len(parts) - 1
	switch {
	case last == 0:
		return userKinds[name]
	case strings.HasSuffix(name, "_contended"):
		return userKinds[parts[last]]
	}
	return userKinds[parts[last-1]+"::"+parts[last]]
}

package jfr

import (
	"slices"
	"strings"
	"testing"

	"proflens/model"
)

func TestStatusOfAStack(t *testing.T) {
	const (
		park    = "java.util.concurrent.locks.LockSupport.park;jdk.internal.misc.Unsafe.park"
		futex   = "libc.so.6.___pthread_cond_wait;libc.so.6.__futex_abstimed_wait_common"
		worker  = "java.lang.Thread.run;java.util.concurrent.ThreadPoolExecutor.runWorker;"
		take    = "java.util.concurrent.LinkedBlockingQueue.take;"
		getTask = worker + "java.util.concurrent.ThreadPoolExecutor.getTask;" + take
	)
	for frames, want := range map[string]struct {
		status model.Status
		start  string
	}{
		getTask + park:               {model.Idle, ""},
		getTask + park + ";" + futex: {model.Idle, ""},
		getTask + "java.util.concurrent.locks.ReentrantLock.lockInterruptibly;" + park: {model.Sync, ""},
		worker + "shop.Pool.next;" + take + park:                                       {model.Sync, ""},
		"java.util.concurrent.ForkJoinPool.runWorker;" + park:                          {model.Idle, ""},
		"java.util.concurrent.ForkJoinPool.runWorker;shop.core$fn.invoke;" + park:      {model.Sync, ""},
		"java.lang.Thread.run;shop.Mailer.run;" + take + park:                          {model.Sync, "shop.Mailer.run"},
		"shop.Mailer.run;java.util.concurrent.LinkedBlockingQueue.put;" + park:         {model.Sync, ""},
		"shop.Mailer.run;java.util.concurrent.FutureTask.get;" + park:                  {model.Sync, ""},
		"shop.Cart.add;libjvm.so.ObjectMonitor::enter;" + futex:                        {model.Sync, ""},
		"shop.Cart.add;java.lang.Thread.sleep;libjvm.so.JVM_Sleep;" + futex:            {model.Sleep, ""},
		"shop.Cart.add;libshop.so.commit;" + futex:                                     {"", ""},
		"libjvm.so.thread_native_entry;libjvm.so.Monitor::wait;" + futex:               {model.Idle, ""},
		"shop.Db.ask;sun.nio.ch.NioSocketImpl.read;sun.nio.ch.Net.poll":                {model.Network, ""},
		"shop.Web.run;sun.nio.ch.NioSocketImpl.accept;sun.nio.ch.Net.poll":             {model.Idle, ""},
		"shop.Web.run;sun.nio.ch.SelectorImpl.select;sun.nio.ch.EPoll.wait":            {model.Idle, ""},
		"shop.Log.flush;java.io.FileOutputStream.writeBytes":                           {model.IO, ""},
	} {
		methods := strings.Split(frames, ";")
		slices.Reverse(methods)
		if got := (roles{}).siteOf(methods, stack{}); got.status != want.status || got.start != want.start {
			t.Errorf("%s: got %q in the loop of %q, want %v", frames, got.status, got.start, want)
		}
	}
}

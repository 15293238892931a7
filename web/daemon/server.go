package daemon

import (
	"context"
	"encoding/json"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"greppy/index/home"
	"greppy/schema"
	"greppy/web/browser"
)

type server struct {
	dir  string
	stop context.CancelFunc

	mu      sync.Mutex
	clients int
	lastUse time.Time
	closing bool

	starting sync.Mutex // guards browser
	browser  *browser.Browser
}

// Serve answers requests on the socket in dir until it is told to stop, has been
// idle for that long, or ctx ends. The caller makes sure that it is the only one.
func Serve(ctx context.Context, dir string, idle time.Duration) error {
	// A runtime that was killed has left these behind.
	stale, _ := filepath.Glob(filepath.Join(dir, "browser-*"))
	_ = os.Remove(Socket(dir))
	listener, err := net.Listen("unix", Socket(dir))
	if err != nil {
		return err
	}
	for _, path := range stale {
		_ = os.RemoveAll(path)
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s := &server{dir: dir, stop: stop, lastUse: time.Now()}
	var connections sync.WaitGroup
	connections.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			connections.Go(func() { s.serve(ctx, conn) })
		}
	})
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case <-time.After(min(idle, time.Second)):
			s.tidy(idle)
		}
	}
	listener.Close()
	connections.Wait()
	if b := s.running(); b != nil {
		b.Close()
	}
	return nil
}

// tidy ends what is idle, and the runtime if its socket was removed, since nobody could reach it again.
func (s *server) tidy(idle time.Duration) {
	if b := s.running(); b != nil {
		b.CloseIdle(idle)
	}
	_, err := os.Stat(Socket(s.dir))
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.clients == 0 && (err != nil || time.Since(s.lastUse) > idle) {
		s.closing = true
		s.stop()
	}
}

func (s *server) enter() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.clients++
	return !s.closing
}

func (s *server) leave(used bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.clients--
	if used {
		s.lastUse = time.Now()
	}
}

// running returns the browser, if one has been started.
func (s *server) running() *browser.Browser {
	s.starting.Lock()
	defer s.starting.Unlock()
	return s.browser
}

// start returns the browser, starting one if there is none or it has died.
func (s *server) start(path string) (b *browser.Browser, err error) {
	s.starting.Lock()
	defer s.starting.Unlock()
	if s.browser != nil && s.browser.Alive() {
		return s.browser, nil
	} else if s.browser != nil {
		s.browser.Close()
	}
	s.browser, err = browser.Start(path, filepath.Join(s.dir, "browser-"+strconv.Itoa(os.Getpid())))
	return s.browser, err
}

// A connection is one command's hold on the runtime.
type connection struct {
	*server
	session *browser.Session
	unlock  func()
	saved   *home.Held // the turn at the session's file
}

func (s *server) serve(ctx context.Context, conn net.Conn) {
	defer conn.Close()
	c := &connection{server: s}
	// Asking after the runtime is no reason for it to stay.
	defer func() { s.leave(c.session != nil) }()
	out := schema.NewEncoder(conn)
	if !s.enter() || out.Encode(Reply{}) != nil {
		return
	}
	defer c.release()
	// Reading goes on during a step, so that a client that is killed takes its step with it.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now().Add(time.Second)) })()
	requests := make(chan Request)
	go func() {
		defer close(requests)
		defer cancel()
		for in := json.NewDecoder(conn); ; {
			var request Request
			if in.Decode(&request) != nil {
				return
			}
			select {
			case requests <- request:
			case <-ctx.Done():
				return
			}
		}
	}()
	for request := range requests {
		reply, err := c.answer(ctx, request)
		reply.Failure = failureOf(err)
		if ctx.Err() != nil || out.Encode(reply) != nil {
			return
		}
		if request.Op == Stop {
			s.stop()
			return
		}
	}
}

func (c *connection) release() {
	if c.saved != nil {
		c.saved.Unlock()
	}
	if c.unlock != nil {
		c.unlock()
	}
	if c.session != nil {
		c.session.Done()
	}
}

func (c *connection) answer(ctx context.Context, request Request) (reply Reply, err error) {
	if request.Op != Run && request.Op != CheckSyntax && request.Op != Read {
		return c.manage(request)
	}
	if err := c.join(ctx, request); err != nil {
		return reply, err
	}
	c.session.Guard.TreatAsPublic(request.PublicHosts)
	var outcome browser.Outcome
	switch request.Op {
	case CheckSyntax:
		reply.Query, err = c.session.CheckSyntax(ctx, request.Queries)
		return reply, err
	case Read:
		outcome, err = c.session.Read(ctx, request.URL, request.From, request.Timeout)
	default:
		outcome, reply.Notices, err = c.run(ctx, request)
	}
	reply.Records, reply.Events, reply.Image, reply.Page = outcome.Records, outcome.Events, outcome.Image, outcome.Page
	reply.Attachments = outcome.Attachments
	return reply, err
}

// join gives the connection its session and, unless it only reads in a tab of its own, its turn at the tabs.
func (c *connection) join(ctx context.Context, request Request) (err error) {
	if c.session == nil {
		b, err := c.start(request.Browser)
		if err != nil {
			return err
		}
		if c.session, err = b.Session(request.Session); err != nil {
			return err
		}
	}
	if request.Op != Read && c.unlock == nil {
		if c.unlock, err = c.session.Lock(ctx); err == nil && request.SaveIn != "" {
			c.saved, err = request.SaveIn.lock(request.Session)
		}
		if err != nil {
			return err
		}
	}
	return c.session.Restore(ctx, func() *browser.Saved { return request.SaveIn.load(request.Session) })
}

// run carries out a step, on the restored page if there is one. The session is saved
// before the reply, since the runtime may be killed as soon as the command has it.
func (c *connection) run(ctx context.Context, request Request) (outcome browser.Outcome, notices []string, err error) {
	restored, err := c.session.Resume(ctx, request.Task.Verb)
	if restored != "" {
		notices = append(notices, restored)
	}
	if err == nil {
		outcome, err = c.session.Run(ctx, *request.Task)
	}
	if request.SaveIn != "" {
		if failure := request.SaveIn.save(ctx, c.session); failure != nil {
			notices = append(notices, "the session could not be saved for the next command: "+failure.Error())
		}
	}
	return outcome, notices, err
}

// manage answers the requests that never start the browser.
func (s *server) manage(request Request) (reply Reply, err error) {
	status := &schema.WebStatus{Type: schema.TypeWebStatus, Running: true, PID: os.Getpid(), Browser: request.Browser, Session: request.Session}
	var sessions []*schema.WebSession
	b := s.running()
	if b != nil && b.Alive() {
		sessions = b.Sessions()
		status.Browser, status.BrowserPID, status.Version, status.Sessions = b.Path, b.PID(), b.Version, len(sessions)
	}
	switch request.Op {
	case Status:
		reply.Records = Records{status}
	case ListSessions:
		for _, session := range sessions {
			session.Current = session.Name == request.Session
			reply.Records = append(reply.Records, session)
		}
	case CloseSession:
		if b == nil || !b.CloseSession(request.Session) {
			err = NoSession(request.Session)
		}
	}
	return reply, err
}

// NoSession is the error for a session that does not exist.
func NoSession(name string) error {
	return schema.Errorf(schema.ExitWebSession, "there is no session %q", name).Try("greppy web session list")
}

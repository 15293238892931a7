package serve

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"sync"
	"time"

	"greppy/filters/agent/session"
	"greppy/schema"
	"greppy/schema/limits"
)

// Server serves one session.
type Server struct {
	session  *session.Session
	listener net.Listener
	wake     chan struct{}
	life     context.Context // ends on session/quit
	quit     context.CancelFunc
	writers  sync.WaitGroup

	// The mutex is held from a request until its response is queued, so that no event overtakes it.
	mutex sync.Mutex
	peers map[*peer]bool
	queue []*turn // the running one first
	turns int
	over  bool
}

type turn struct {
	Turn
	prompt string
	ctx    context.Context
	cancel context.CancelFunc
}

// Listen opens the session's socket. Its directory is private, so nobody else can
// connect before the mode is set.
func Listen(s *session.Session) (*Server, error) {
	listener, err := net.Listen("unix", s.Socket())
	if err != nil {
		return nil, fmt.Errorf("cannot serve: %w", err)
	}
	if err := os.Chmod(s.Socket(), 0o600); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	server := &Server{session: s, listener: listener, wake: make(chan struct{}, 1), peers: map[*peer]bool{}}
	server.life, server.quit = context.WithCancel(context.Background())
	return server, nil
}

// Describe returns the session, with its socket.
func (s *Server) Describe() *schema.AgentSession {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.describe()
}

func (s *Server) describe() *schema.AgentSession {
	info := s.session.Describe()
	info.Socket, info.Status = s.session.Socket(), schema.AgentIdle
	if len(s.queue) > 0 {
		info.Status, info.Queued = schema.AgentRunning, len(s.queue)-1
	}
	return info
}

// Run works through the turns, one at a time, until session/quit or the end of ctx.
// Every turn that was accepted gets a result.
func (s *Server) Run(ctx context.Context) {
	defer context.AfterFunc(ctx, s.quit)()
	defer s.listener.Close()
	go s.accept()
	for {
		s.mutex.Lock()
		queue, over := s.queue, s.life.Err() != nil
		s.mutex.Unlock()
		if len(queue) > 0 {
			s.work(queue[0])
			continue
		} else if over {
			return
		}
		select {
		case <-s.wake:
		case <-s.life.Done():
		}
	}
}

func (s *Server) work(t *turn) {
	s.session.OnEvent = func(event schema.Record) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.publish(t, event)
	}
	result := s.dropped()
	if t.ctx.Err() == nil {
		result, _ = s.session.Run(t.ctx, t.prompt, session.Delivery{}) // the result has the reason
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.finish(t, result)
}

// dropped is the result of a turn that never began.
func (s *Server) dropped() *schema.AgentResult {
	info := s.session.Describe()
	return &schema.AgentResult{
		Type: schema.TypeAgentResult, Status: schema.AgentCancelled, Reason: "cancelled before it began",
		SessionID: info.SessionID, ProposalRef: info.ProposalRef,
	}
}

func (s *Server) finish(t *turn, result *schema.AgentResult) {
	t.cancel()
	s.queue = slices.DeleteFunc(slices.Clone(s.queue), func(other *turn) bool { return other == t })
	s.publish(t, result)
}

func (s *Server) publish(t *turn, event schema.Record) {
	line := raw(envelope{Version: version, Method: Event, Params: raw(EventParams{t.Turn, raw(event)})})
	for p := range s.peers {
		if p.subscribed {
			s.send(p, line)
		}
	}
}

func (s *Server) start(prompt string) (any, *Error) {
	switch {
	case s.life.Err() != nil:
		return nil, errorf(CodeQuitting, "the session is ending")
	case len(s.queue) > limits.AgentQueuedTurns:
		return nil, errorf(CodeQueueFull, "%d turns are waiting already", limits.AgentQueuedTurns)
	}
	s.turns++
	t := &turn{Turn: Turn{s.turns}, prompt: prompt}
	t.ctx, t.cancel = context.WithCancel(s.life)
	s.queue = append(s.queue, t)
	select {
	case s.wake <- struct{}{}:
	default:
	}
	return t.Turn, nil
}

func (s *Server) interrupt(id int) Interrupted {
	at := slices.IndexFunc(s.queue, func(t *turn) bool { return t.ID == id || id == 0 })
	if at == 0 {
		s.queue[0].cancel()
	} else if at > 0 {
		s.finish(s.queue[at], s.dropped())
	}
	return Interrupted{at >= 0}
}

// HangUp sends the clients what is still due, and ends their connections.
func (s *Server) HangUp() {
	s.mutex.Lock()
	s.over = true
	for p := range s.peers {
		s.drop(p)
	}
	s.mutex.Unlock()
	s.writers.Wait()
}

func (s *Server) accept() {
	for {
		conn, err := s.listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil {
			time.Sleep(100 * time.Millisecond) // out of descriptors, for now
			continue
		}
		s.admit(conn)
	}
}

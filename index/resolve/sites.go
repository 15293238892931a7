package resolve

import (
	"sync"
	"sync/atomic"

	"greppy/index/facts"
	"greppy/index/resolve/repo"
)

// site is a reference with what it was bound to.
type site struct {
	file facts.FileID
	ref  facts.Ref
	Found
}

// spelling is a name, within the directory that it is private to, if any.
type spelling struct {
	rules   *Rules
	name    string
	private bool
	// bare keeps only the references that can name something outside any type.
	bare bool
	dir  string
	file facts.FileID // if not negative, the one file that has the name
}

func anywhere(r *Rules, name string) spelling { return spelling{rules: r, name: name, file: -1} }

func (b *Binder) spellingOf(sym facts.Sym) spelling {
	s := anywhere(b.rules(sym.File), b.Def(sym).Name)
	s.bare = s.rules.Subtyping == Embedding && !b.IsMember(sym)
	if !inLibrary(sym) && s.rules.DirectoryOnly != nil && s.rules.DirectoryOnly(b, sym) {
		s.private, s.dir = true, b.Dir(sym.File)
	}
	return s
}

// filesWith lists the files that may have references with a spelling.
func (b *Binder) filesWith(s spelling) []facts.FileID {
	switch {
	case s.file >= 0:
		return []facts.FileID{s.file}
	case s.private:
		return b.In(b.Mentioning(s.name), s.dir)
	}
	return b.Mentioning(s.name)
}

// filesPerTask keeps a directory's files mostly with one binder, which has its
// package's answers at hand.
const filesPerTask = 4

// sites is every reference with one spelling. A deep question comes back to a
// common name for each of its namesakes, so the sites are filed by target.
type sites struct {
	all      []*site
	byTarget map[facts.Sym][]*site
	open     []*site
	// guessing has the sites that share one long list of what they may mean, and guessed the lists that a definition is in.
	guessing map[guessList][]*site
	guessed  map[facts.Sym][]guessList
	// routes has those that may run an override of their target, and index files the routes.
	routes    []*route
	index     *typeIndex
	indexOnce sync.Once
}

// A guessList identifies a slice of hits.
type guessList struct {
	first *hit
	count int
}

// A siteJob binds the references with one spelling, a few files at a time. Whoever needs its result joins in.
type siteJob struct {
	spelling
	files []facts.FileID
	bound [][]site // by place in files
	next  atomic.Int64
	left  sync.WaitGroup // counts files
	once  sync.Once
	filed sites
}

// sites uses the cores that have nothing else to do. In a walk there are none, and more binders would only
// work out again what the others remember.
func (r *Resolver) sites(b *Binder, s spelling) *sites {
	job := repo.Once(r.repo, s, func() *siteJob {
		job := &siteJob{spelling: s, files: b.filesWith(s)}
		job.bound = make([][]site, len(job.files))
		job.left.Add(len(job.files))
		return job
	})
	var helpers sync.WaitGroup
	for range (len(job.files)-int(job.next.Load()))/(2*filesPerTask) - 1 {
		helper := r.acquireSpare()
		if helper == nil {
			break
		}
		helpers.Go(func() {
			defer r.release(helper)
			job.work(helper)
		})
	}
	job.work(b)
	helpers.Wait()
	job.left.Wait()
	job.once.Do(func() { job.gather(b) })
	return &job.filed
}

func (job *siteJob) work(b *Binder) {
	for int(job.next.Load()) < len(job.files) {
		to := int(job.next.Add(filesPerTask))
		for i := to - filesPerTask; i < min(to, len(job.files)); i++ {
			job.bound[i] = b.bindFile(job.files[i], job.spelling)
			job.left.Done()
		}
	}
}

func (job *siteJob) gather(b *Binder) {
	job.filed.byTarget = map[facts.Sym][]*site{}
	routes := map[routeKey]*route{}
	for _, list := range job.bound {
		for i := range list {
			job.filed.add(b, &list[i], routes)
		}
	}
	job.bound = nil
}

func (s *sites) add(b *Binder, site *site, routes map[routeKey]*route) {
	s.all = append(s.all, site)
	if site.Open {
		s.open = append(s.open, site)
	}
	maybe := site.maybe
	if len(maybe) > few {
		s.addGuessing(site)
		maybe = nil
	}
	for _, hits := range [...][]hit{site.hits, maybe} {
		for _, h := range hits {
			s.byTarget[h.sym] = append(s.byTarget[h.sym], site)
		}
	}
	for _, h := range site.hits {
		if key, ok := b.routeOf(h); ok {
			if routes[key] == nil {
				routes[key] = &route{routeKey: key}
				s.routes = append(s.routes, routes[key])
			}
			routes[key].sites = append(routes[key].sites, site)
		}
	}
}

func (s *sites) addGuessing(site *site) {
	list := guessList{&site.maybe[0], len(site.maybe)}
	if s.guessing[list] == nil {
		for _, h := range site.maybe {
			store(&s.guessed, h.sym, append(s.guessed[h.sym], list))
		}
	}
	store(&s.guessing, list, append(s.guessing[list], site))
}

func (b *Binder) bindFile(file facts.FileID, s spelling) []site {
	if !b.rules(file).Sees(s.rules) {
		return nil
	}
	bound := b.siteBuffer[:0]
	for ref := range b.File(file).RefsNamed(s.name) {
		if s.bare && selectsFromValue(b.File(file), ref.Node) {
			continue
		}
		if f := b.bind(file, &ref); len(f.hits) > 0 || len(f.maybe) > 0 || f.Open {
			bound = append(bound, site{file, ref, f})
		}
	}
	b.siteBuffer = bound
	return append([]site(nil), bound...)
}

// selectsFromValue spots, without evaluating anything, a selector whose left side
// cannot be a package.
func selectsFromValue(f *facts.File, id facts.NodeID) bool {
	n := f.Node(id)
	if n.Op != facts.OpMember {
		return false
	}
	owner := f.Node(n.A).Op
	return owner != facts.OpModule && owner != facts.OpName
}

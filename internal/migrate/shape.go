package migrate

import (
	"cmp"
	"maps"
	"slices"
)

// shape says where, within a value, whole objects of hashicorp/tfe lie. It is nil for a value that holds none.
type shape struct {
	// objects are the declarations of which the value may itself be an instance.
	objects []*declaration
	element *shape
	fields  map[string]*shape
	// unsure is true if the value may also be something else.
	unsure bool
	// scrambled is true if the objects may lie at any depth.
	scrambled bool
}

func collectionOf(element *shape) *shape {
	if element == nil {
		return nil
	}
	return &shape{element: element}
}

func instanceOf(d *declaration) *shape {
	if d == nil || !d.leaves() {
		return nil
	}
	return &shape{objects: []*declaration{d}}
}

// all returns the declarations at every depth.
func (s *shape) all() (found []*declaration) {
	if s == nil {
		return nil
	}
	found = union(s.objects, s.element.all())
	for _, name := range slices.Sorted(maps.Keys(s.fields)) {
		found = union(found, s.fields[name].all())
	}
	return found
}

// field is the shape of what a name selects.
func (s *shape) field(name string) *shape {
	if s == nil || s.scrambled {
		return s
	}
	return s.part(either(s.fields[name], s.element))
}

// anyElement is the shape of what any key or index selects.
func (s *shape) anyElement() *shape {
	if s == nil || s.scrambled {
		return s
	}
	element := s.element
	for _, name := range slices.Sorted(maps.Keys(s.fields)) {
		if element = either(element, s.fields[name]); s.fields[name] == nil {
			s = s.doubted()
		}
	}
	return s.part(element)
}

func (s *shape) part(part *shape) *shape {
	if s.unsure {
		return part.doubted()
	}
	return part
}

func (s *shape) doubted() *shape {
	if s == nil {
		return nil
	}
	doubted := *s
	doubted.unsure = true
	return &doubted
}

// scramble is the shape of what an unknown function makes of s.
func (s *shape) scramble() *shape {
	if s == nil {
		return nil
	}
	return &shape{objects: s.all(), unsure: true, scrambled: true}
}

// flattened is the shape of the elements of flatten(s).
func (s *shape) flattened() *shape {
	if s == nil || s.element == nil {
		return s
	}
	return s.part(s.element).flattened()
}

// either is the shape of a value that is one of two.
func either(a, b *shape) *shape {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	both := &shape{objects: union(a.objects, b.objects), element: either(a.element, b.element), unsure: a.unsure || b.unsure}
	if len(a.fields)+len(b.fields) > 0 {
		both.fields = map[string]*shape{}
		for _, fields := range []map[string]*shape{a.fields, b.fields} {
			for name := range fields {
				both.fields[name] = either(a.fields[name], b.fields[name])
			}
		}
	}
	if a.scrambled || b.scrambled {
		return both.scramble()
	}
	return both
}

func union(a, b []*declaration) []*declaration {
	for _, d := range b {
		if !slices.Contains(a, d) {
			a = append(slices.Clip(a), d)
		}
	}
	return a
}

"""Small synthetic OpenStreetMap files, drawn in metres so that sums can be done by hand."""

from itertools import count
from xml.sax.saxutils import quoteattr

from pyproj import Transformer
from support.grids import METRES

from terriscan_lib.measure import osm, synthetic

to_lonlat = Transformer.from_crs(METRES, "EPSG:4326", always_xy=True).transform
WIDE = (-20_000, -20_000, 20_000, 20_000)


def square(west, south, side):
    east, north = west + side, south + side
    return [(west, south), (east, south), (east, north), (west, north), (west, south)]


def osm_layers(
    path, site, *, year=2024, country=None, polygon="", buffer_m=osm.BUFFER_M, **options
):
    """The site's window of a file, as a primitive takes it."""
    described = {"year": year, "country": country, "polygon": polygon}
    source = synthetic.source_of(path, "osm", product="", suffix=".osm", **described)
    return synthetic.cut(path, source, site, buffer_m=buffer_m, **options)


def _tags(tags):
    return "".join(f"<tag k={quoteattr(key)} v={quoteattr(value)}/>" for key, value in tags.items())


class Town:
    """Ways that pass through the same point share its node."""

    def __init__(self, folder):
        self.folder, self.ids, self.shared = folder, count(1), {}
        self.nodes, self.ways, self.relations = {}, [], []

    def node(self, x, y, **tags):
        number, (lon, lat) = next(self.ids), to_lonlat(x, y)
        place = f'lat="{lat:.7f}" lon="{lon:.7f}"'
        self.nodes[number] = f'<node id="{number}" {place}>{_tags(tags)}</node>'
        return number

    def vertex(self, x, y, **tags):
        """A tagged node for the ways that are drawn through this point afterwards."""
        self.shared[x, y] = self.node(x, y, **tags)

    def way(self, points, **tags):
        for point in points:
            if point not in self.shared:
                self.shared[point] = self.node(*point)
        number, refs = next(self.ids), "".join(f'<nd ref="{self.shared[at]}"/>' for at in points)
        self.ways.append(f'<way id="{number}">{refs}{_tags(tags)}</way>')
        return number

    def road(self, *points, highway="residential", **tags):
        return self.way(points, highway=highway, **tags)

    def lattice(self, xs, ys, *, overhang):
        """A road along each x and each y, running on beyond the outermost crossing."""
        for x in xs:
            self.road(*[(x, y) for y in (ys[0] - overhang, *ys, ys[-1] + overhang)])
        for y in ys:
            self.road(*[(x, y) for x in (xs[0] - overhang, *xs, xs[-1] + overhang)])

    def multipolygon(self, ways, roles=None, **tags):
        pairs = zip(ways, roles or [""] * len(ways), strict=True)
        members = "".join(f'<member type="way" ref="{way}" role="{role}"/>' for way, role in pairs)
        number, tagged = next(self.ids), _tags({"type": "multipolygon", **tags})
        self.relations.append(f'<relation id="{number}">{members}{tagged}</relation>')
        return number

    def write(self, *, bounds=WIDE, ways_first=False):
        parts = [*self.nodes.values(), *self.ways, *self.relations][:: -1 if ways_first else 1]
        if bounds:
            corners = *to_lonlat(*bounds[:2]), *to_lonlat(*bounds[2:])
            box = '<bounds minlon="{:.7f}" minlat="{:.7f}" maxlon="{:.7f}" maxlat="{:.7f}"/>'
            parts.insert(0, box.format(*corners))
        path = self.folder / f"town-{next(self.ids)}.osm"
        path.write_text("\n".join(['<osm version="0.6">', *parts, "</osm>"]), encoding="utf-8")
        return path

    def layers(self, site, *, bounds=WIDE, **options):
        return osm_layers(self.write(bounds=bounds), site, **options)

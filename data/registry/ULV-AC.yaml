group: ULV-AC
labels: {en: Walking access, fr: Accès à pied}
indicators:
  - code: ULV-AC1
    name: transit_access
    labels: {en: Walking access to public transport, fr: Accès à pied aux transports collectifs}
    definition: >-
      Share of the envelope's people who live within a 500 m walk of a mapped bus or tram stop, or
      a 1,000 m walk of a railway or metro station or a ferry terminal. A stop position, station
      or platform counts by its mode. The walk follows the mapped streets and paths, and includes
      the straight stretch to the street at each end.
    unit: "%"
    kind: share
    formula: 100 * (served / people)
    raw:
      served:
        unit: people
        measure: access.walking.transit_people
        parameters: &walk
          network:
            highways: [trunk, trunk_link, primary, primary_link, secondary, secondary_link, tertiary,
              tertiary_link, unclassified, residential, living_street, service, road, track,
              pedestrian, footway, path, steps, cycleway, bridleway, corridor]
            # Ways and gates. "private" also matches customers, permit and the like.
            barred: [foot=no, foot=private, access=no, access=private]
            allowed: [foot=yes, foot=designated, foot=permissive]  # these override barred
            spacing_m: 20  # people and places join a street at points no farther apart than this
            fragment_m: 1000  # nobody joins a separate piece of network that is shorter than this
          far_m: 200
          services:
            transit:  # public_transport=stop_position and station match the stop of their mode
              - within_m: 500
                tags: [highway=bus_stop, amenity=bus_station, public_transport=platform,
                  railway=tram_stop]
              - within_m: 1000
                tags: [railway=station, railway=halt, railway=subway_entrance,
                  amenity=ferry_terminal]
            school:
              - within_m: 500
                tags: [amenity=school]
            health:
              - within_m: 1000
                tags: [amenity=hospital, amenity=clinic, amenity=doctors, amenity=health_post,
                  healthcare=hospital, healthcare=clinic, healthcare=centre, healthcare=doctor]
            food:
              - within_m: 500
                tags: [amenity=marketplace, shop=supermarket, shop=convenience, shop=greengrocer,
                  shop=grocery, shop=general, shop=bakery, shop=butcher, shop=seafood]
            open_space:
              - within_m: 400
                tags: [leisure=park, leisure=garden, leisure=playground, leisure=common,
                  landuse=recreation_ground, landuse=village_green]
                unless: [access=private, access=no, foot=private, foot=no]
            pharmacy:
              - within_m: 1000
                tags: [amenity=pharmacy, healthcare=pharmacy]
      people: {unit: people, measure: access.walking.people, parameters: *walk}
      population: {unit: people, cell: [population]}
    context:
      mapped: {unit: places, measure: access.walking.transit_places, parameters: *walk}
      far: {unit: people, measure: access.walking.far_people, parameters: *walk}
      roads: {unit: km, cell: [road_length]}
      built: {unit: km², cell: [built_area]}
    checks:
      - &sparse_streets
        code: sparse_streets
        formula: roads / built
        range: [5.28, null]
        text: Under 5.28 km of road is mapped per km² built up, so the map may be incomplete.
      - &few_places
        code: few_places
        formula: mapped
        range: [5, null]
        text: Fewer than five places of this kind are mapped, so the map may be incomplete.
      - &streetless_people
        code: streetless_people
        formula: far / people
        range: [null, 0.25]
        text: Over a quarter of the people live far from any mapped street.
      - &other_population
        code: other_population
        formula: people / population
        range: [0.999, 1.001]
        text: The weights come from another grid or epoch than the city's population.
    method: walking_access
    perimeter: envelope
    needs: [osm, population]
    bounds: [0, 100]
    band: [0, 100]
    note: >-
      Shared taxis and minibuses that have no mapped stop are not seen, nor is frequency.
    standard: SDG 11.2.1
    terms:
      en: [access to public transport, bus stop]
      fr: [accès aux transports collectifs, arrêt de bus]
      ar: [الوصول إلى النقل العام, موقف حافلات]
      pt: [acesso ao transporte público, paragem de autocarro]
      es: [acceso al transporte público, parada de bus]
      vi: [tiếp cận giao thông công cộng, trạm xe buýt]
      id: [akses angkutan umum]

  - code: ULV-AC2
    name: school_access
    labels: {en: Walking access to a school, fr: Accès à pied à une école}
    definition: >-
      Share of the envelope's people who live within a 500 m walk of a mapped primary or secondary
      school. The walk follows the mapped streets and paths, and includes the straight stretch to
      the street at each end.
    unit: "%"
    kind: share
    formula: 100 * (served / people)
    raw:
      served: {unit: people, measure: access.walking.school_people, parameters: *walk}
      people: {unit: people, measure: access.walking.people, parameters: *walk}
      population: {unit: people, cell: [population]}
    context:
      mapped: {unit: places, measure: access.walking.school_places, parameters: *walk}
      far: {unit: people, measure: access.walking.far_people, parameters: *walk}
      roads: {unit: km, cell: [road_length]}
      built: {unit: km², cell: [built_area]}
    checks: [*sparse_streets, *few_places, *streetless_people, *other_population]
    method: walking_access
    perimeter: envelope
    needs: [osm, population]
    bounds: [0, 100]
    band: [0, 100]
    terms:
      en: [access to schools, distance to school]
      fr: [accès à l'école, distance à l'école]
      ar: [الوصول إلى المدارس]
      pt: [acesso à escola]
      es: [acceso a la escuela]
      vi: [tiếp cận trường học]
      id: [akses ke sekolah]

  - code: ULV-AC3
    name: health_access
    labels: {en: Walking access to health care, fr: Accès à pied aux soins}
    definition: >-
      Share of the envelope's people who live within a 1,000 m walk of a mapped hospital, clinic,
      health post or doctor's surgery. The walk follows the mapped streets and paths, and includes
      the straight stretch to the street at each end.
    unit: "%"
    kind: share
    formula: 100 * (served / people)
    raw:
      served: {unit: people, measure: access.walking.health_people, parameters: *walk}
      people: {unit: people, measure: access.walking.people, parameters: *walk}
      population: {unit: people, cell: [population]}
    context:
      mapped: {unit: places, measure: access.walking.health_places, parameters: *walk}
      far: {unit: people, measure: access.walking.far_people, parameters: *walk}
      roads: {unit: km, cell: [road_length]}
      built: {unit: km², cell: [built_area]}
    checks: [*sparse_streets, *few_places, *streetless_people, *other_population]
    method: walking_access
    perimeter: envelope
    needs: [osm, population]
    bounds: [0, 100]
    band: [0, 100]
    terms:
      en: [access to health care, health facility]
      fr: [accès aux soins, centre de santé]
      ar: [الوصول إلى الخدمات الصحية]
      pt: [acesso à saúde, unidade sanitária]
      es: [acceso a la salud, centro de salud]
      vi: [tiếp cận cơ sở y tế]
      id: [akses ke fasilitas kesehatan]

  - code: ULV-AC4
    name: food_access
    labels: {en: Walking access to food shops, fr: Accès à pied aux commerces alimentaires}
    definition: >-
      Share of the envelope's people who live within a 500 m walk of a mapped market, supermarket,
      general store, grocer, baker, butcher or fishmonger. The walk follows the mapped streets and
      paths, and includes the straight stretch to the street at each end.
    unit: "%"
    kind: share
    formula: 100 * (served / people)
    raw:
      served: {unit: people, measure: access.walking.food_people, parameters: *walk}
      people: {unit: people, measure: access.walking.people, parameters: *walk}
      population: {unit: people, cell: [population]}
    context:
      mapped: {unit: places, measure: access.walking.food_places, parameters: *walk}
      far: {unit: people, measure: access.walking.far_people, parameters: *walk}
      roads: {unit: km, cell: [road_length]}
      built: {unit: km², cell: [built_area]}
    checks: [*sparse_streets, *few_places, *streetless_people, *other_population]
    method: walking_access
    perimeter: envelope
    needs: [osm, population]
    bounds: [0, 100]
    band: [0, 100]
    terms:
      en: [access to food, food shops]
      fr: [accès à l'alimentation, commerces alimentaires]
      ar: [الوصول إلى متاجر الأغذية]
      pt: [acesso a alimentos, mercearia]
      es: [acceso a alimentos, tienda de abarrotes]
      vi: [tiếp cận cửa hàng thực phẩm]
      id: [akses ke toko pangan]

  - code: ULV-AC5
    name: open_space_access
    labels: {en: Walking access to open space, fr: Accès à pied aux espaces ouverts}
    definition: >-
      Share of the envelope's people who live within a 400 m walk of the edge of a mapped park,
      garden, playground, common or recreation ground that is open to the public, and so is not
      private, for customers only or a home's garden. The walk follows the mapped streets and
      paths, and includes the straight stretch to the street at each end.
    unit: "%"
    kind: share
    formula: 100 * (served / people)
    raw:
      served: {unit: people, measure: access.walking.open_space_people, parameters: *walk}
      people: {unit: people, measure: access.walking.people, parameters: *walk}
      population: {unit: people, cell: [population]}
    context:
      mapped: {unit: places, measure: access.walking.open_space_places, parameters: *walk}
      far: {unit: people, measure: access.walking.far_people, parameters: *walk}
      roads: {unit: km, cell: [road_length]}
      built: {unit: km², cell: [built_area]}
    checks: [*sparse_streets, *few_places, *streetless_people, *other_population]
    method: walking_access
    perimeter: envelope
    needs: [osm, population]
    bounds: [0, 100]
    band: [0, 100]
    standard: SDG 11.7.1 (component)
    terms:
      en: [access to open space, public parks]
      fr: [accès aux espaces verts, espaces publics]
      ar: [الوصول إلى الحدائق, الأماكن العامة المفتوحة]
      pt: [acesso a espaços públicos, parques]
      es: [acceso a espacios públicos, parques]
      vi: [tiếp cận không gian công cộng, công viên]
      id: [akses ruang terbuka publik]

  - code: ULV-AC6
    name: pharmacy_access
    labels: {en: Walking access to a pharmacy, fr: Accès à pied à une pharmacie}
    definition: >-
      Share of the envelope's people who live within a 1,000 m walk of a mapped pharmacy. The walk
      follows the mapped streets and paths, and includes the straight stretch to the street at
      each end.
    unit: "%"
    kind: share
    formula: 100 * (served / people)
    raw:
      served: {unit: people, measure: access.walking.pharmacy_people, parameters: *walk}
      people: {unit: people, measure: access.walking.people, parameters: *walk}
      population: {unit: people, cell: [population]}
    context:
      mapped: {unit: places, measure: access.walking.pharmacy_places, parameters: *walk}
      far: {unit: people, measure: access.walking.far_people, parameters: *walk}
      roads: {unit: km, cell: [road_length]}
      built: {unit: km², cell: [built_area]}
    checks: [*sparse_streets, *few_places, *streetless_people, *other_population]
    method: walking_access
    perimeter: envelope
    needs: [osm, population]
    bounds: [0, 100]
    band: [0, 100]
    terms:
      en: [access to pharmacies]
      fr: [accès aux pharmacies]
      ar: [الوصول إلى الصيدليات]
      pt: [acesso a farmácias]
      es: [acceso a farmacias]
      vi: [tiếp cận nhà thuốc]
      id: [akses ke apotek]

  - code: ULV-AC7
    name: essentials_access
    labels: {en: Walking access to all essentials, fr: Accès à pied à tous les services essentiels}
    definition: >-
      Share of the envelope's people who can walk to all six of public transport, a school, health
      care, a food shop, open space and a pharmacy, each within its own distance. It has no value
      where one of the six is not mapped at all.
    unit: "%"
    kind: share
    formula: 100 * (served / people)
    raw:
      served: {unit: people, measure: access.walking.all_people, parameters: *walk}
      people: {unit: people, measure: access.walking.people, parameters: *walk}
      population: {unit: people, cell: [population]}
    context:
      mapped: {unit: places, measure: access.walking.fewest_places, parameters: *walk}
      far: {unit: people, measure: access.walking.far_people, parameters: *walk}
      roads: {unit: km, cell: [road_length]}
      built: {unit: km², cell: [built_area]}
    checks: [*sparse_streets, *few_places, *streetless_people, *other_population]
    method: walking_access
    perimeter: envelope
    needs: [osm, population]
    bounds: [0, 100]
    band: [0, 100]
    terms:
      en: [access to basic services, complete neighbourhoods]
      fr: [accès aux services essentiels, ville de proximité]
      ar: [الوصول إلى الخدمات الأساسية]
      pt: [acesso a serviços essenciais]
      es: [acceso a servicios esenciales]
      vi: [tiếp cận dịch vụ thiết yếu]
      id: [akses layanan dasar]

  - code: ULV-AC8
    name: services_within_reach
    labels: {en: Services within walking reach, fr: Services accessibles à pied}
    definition: >-
      Mean number, over the envelope's people, of the six essential services (public transport,
      school, health care, food shop, open space, pharmacy) that are within their walking
      distances. It has no value where one of the six is not mapped at all.
    unit: index
    kind: index
    formula: reached / people
    raw:
      reached: {unit: people, measure: access.walking.reached, parameters: *walk}
      people: {unit: people, measure: access.walking.people, parameters: *walk}
      population: {unit: people, cell: [population]}
    context:
      mapped: {unit: places, measure: access.walking.fewest_places, parameters: *walk}
      far: {unit: people, measure: access.walking.far_people, parameters: *walk}
      roads: {unit: km, cell: [road_length]}
      built: {unit: km², cell: [built_area]}
    checks: [*sparse_streets, *few_places, *streetless_people, *other_population]
    method: walking_access
    perimeter: envelope
    needs: [osm, population]
    bounds: [0, 6]
    band: [0, 6]
    terms:
      en: [services within walking distance, daily living score]
      fr: [services de proximité]
      ar: [خدمات على مسافة المشي]
      pt: [serviços de proximidade]
      es: [servicios de proximidad]
      vi: [dịch vụ trong tầm đi bộ]
      id: [layanan dalam jarak berjalan kaki]

  - code: ULV-AC9
    name: far_from_street_share
    labels: {en: People far from any street, fr: Population éloignée de toute rue}
    definition: >-
      Share of the envelope's people who live more than 200 m, in a straight line, from any mapped
      street or path that can be walked. Isolated fragments of network do not count as streets.
    unit: "%"
    kind: share
    formula: 100 * (far / people)
    raw:
      far: {unit: people, measure: access.walking.far_people, parameters: *walk}
      people: {unit: people, measure: access.walking.people, parameters: *walk}
      population: {unit: people, cell: [population]}
    context:
      mapped: {unit: places, measure: access.walking.places, parameters: *walk}
      roads: {unit: km, cell: [road_length]}
      built: {unit: km², cell: [built_area]}
    checks: [*sparse_streets, *few_places, *other_population]
    method: walking_access
    perimeter: envelope
    needs: [osm, population]
    bounds: [0, 100]
    band: [0, 100]
    terms:
      en: [distance to the nearest road, unserved by roads]
      fr: [éloignement de la voirie, enclavement]
      ar: [البعد عن أقرب طريق]
      pt: [distância à via mais próxima]
      es: [distancia a la vía más cercana]
      vi: [khoảng cách đến đường gần nhất]
      id: [penduduk jauh dari jalan]

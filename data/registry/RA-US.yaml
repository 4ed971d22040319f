group: RA-US
labels: {en: Position in the urban system, fr: Position dans le système urbain}
indicators:
  - code: RA-US1
    name: gazetteer_population
    labels: {en: Population (gazetteer), fr: Population (répertoire géographique)}
    definition: >-
      The sum of the GeoNames populations of the distinct places that the city's gazetteer ids
      name. Of several entries for one place, only the largest counts.
    unit: people
    kind: count
    formula: people
    raw:
      people: {unit: people, measure: gazetteer.position.people, parameters: &reach {reach_km: 100}}
    method: urban_system
    perimeter: point
    needs: [gazetteer]
    bounds: [1, 200000000]
    band: [1, 45000000]
    terms:
      en: [gazetteer population]
      fr: [population du répertoire]
      ar: [السكان حسب المعجم الجغرافي]
      pt: [população do índice toponímico]
      es: [población del nomenclátor]
      vi: [dân số theo danh mục địa danh]
      id: [jumlah penduduk kota]

  - code: RA-US2
    name: distance_to_capital
    labels: {en: Distance to the capital, fr: Distance à la capitale}
    definition: >-
      Geodesic distance from the city's reference point to the GeoNames point of the country's
      official capital; 0 for the capital itself.
    unit: km
    kind: count
    formula: distance
    raw:
      distance: {unit: km, measure: gazetteer.position.capital_km, parameters: *reach}
    method: urban_system
    perimeter: point
    needs: [gazetteer]
    bounds: [0, 20040]
    band: [0, 8000]
    terms:
      en: [distance to the capital]
      fr: [distance à la capitale]
      ar: [المسافة إلى العاصمة]
      pt: [distância à capital]
      es: [distancia a la capital]
      vi: [khoảng cách đến thủ đô]
      id: [jarak ke ibu kota]

  - code: RA-US3
    name: distance_to_larger_city
    labels: {en: Distance to the nearest larger city, fr: Distance à la ville plus grande la plus proche}
    definition: >-
      Geodesic distance to the nearest distinct town of the same country with a larger
      gazetteer population. The country's largest city has no value.
    unit: km
    kind: count
    formula: distance
    raw:
      distance: {unit: km, measure: gazetteer.position.larger_km, parameters: *reach}
    method: urban_system
    perimeter: point
    needs: [gazetteer]
    bounds: [0, 20040]
    band: [0, 4000]
    terms:
      en: [nearest larger city]
      fr: [ville plus grande la plus proche]
      ar: [أقرب مدينة أكبر]
      pt: [cidade maior mais próxima]
      es: [ciudad mayor más cercana]
      vi: [thành phố lớn hơn gần nhất]
      id: [jarak ke kota yang lebih besar]

  - code: RA-US4
    name: national_rank
    labels: {en: National rank by size, fr: Rang national par la taille}
    definition: >-
      One plus the number of distinct towns of the same country with a larger gazetteer population.
      A city of several towns has the rank of its largest, and a district of a city has none.
    unit: rank
    kind: index
    formula: rank
    raw:
      rank: {unit: rank, measure: gazetteer.position.rank, parameters: *reach}
    method: urban_system
    perimeter: point
    needs: [gazetteer]
    bounds: [1, null]
    band: [1, 5000]
    terms:
      en: [city rank]
      fr: [rang de la ville]
      ar: [ترتيب المدينة]
      pt: [posição da cidade]
      es: [rango de la ciudad]
      vi: [thứ hạng đô thị]
      id: [peringkat kota]

  - code: RA-US5
    name: size_against_largest
    labels: {en: Size against the largest city, fr: Taille rapportée à la première ville}
    definition: >-
      The city's gazetteer population as a percentage of that of the country's largest city.
    unit: "%"
    kind: ratio
    formula: 100 * people / largest
    raw:
      people: {unit: people, measure: gazetteer.position.people, parameters: *reach}
      largest: {unit: people, measure: gazetteer.position.largest, parameters: *reach}
    method: urban_system
    perimeter: point
    needs: [gazetteer]
    bounds: [0, 100]
    terms:
      en: [urban primacy]
      fr: [primatie urbaine]
      ar: [الهيمنة الحضرية]
      pt: [primazia urbana]
      es: [primacía urbana]
      vi: [mức độ vượt trội đô thị]
      id: [ukuran terhadap kota terbesar]

  - code: RA-US6
    name: market_potential
    labels: {en: Market potential, fr: Potentiel de marché}
    definition: >-
      Harris's potential: the sum, over the country's other distinct towns of 15,000 people or
      more, of population divided by geodesic distance (taken as 1 km at least).
    unit: people per km
    kind: index
    formula: potential
    raw:
      potential: {unit: people per km, measure: gazetteer.position.potential, parameters: *reach}
    method: urban_system
    perimeter: point
    needs: [gazetteer]
    bounds: [0, null]
    band: [0, 20000000]
    terms:
      en: [market potential]
      fr: [potentiel de marché]
      ar: [إمكانات السوق]
      pt: [potencial de mercado]
      es: [potencial de mercado]
      vi: [tiềm năng thị trường]
      id: [potensi pasar]

  - code: RA-US7
    name: towns_within_reach
    labels: {en: Towns within 100 km, fr: Villes à moins de 100 km}
    definition: >-
      The number of other distinct towns of the same country, of 15,000 people or more, within
      100 km of the reference point.
    unit: towns
    kind: count
    formula: towns
    raw:
      towns: {unit: towns, measure: gazetteer.position.towns_within, parameters: *reach}
    method: urban_system
    perimeter: point
    needs: [gazetteer]
    bounds: [0, null]
    band: [0, 1000]
    terms:
      en: [neighbouring towns]
      fr: [villes voisines]
      ar: [المدن المجاورة]
      pt: [cidades vizinhas]
      es: [ciudades vecinas]
      vi: [đô thị lân cận]
      id: [kota di sekitarnya]

  - code: RA-US8
    name: regional_weight
    labels: {en: Weight in its region, fr: Poids dans sa région}
    definition: >-
      The city's percentage of the gazetteer population of all distinct towns of the same country
      within 100 km, itself included.
    unit: "%"
    kind: share
    formula: 100 * people / (people + around)
    raw:
      people: {unit: people, measure: gazetteer.position.people, parameters: *reach}
      around: {unit: people, measure: gazetteer.position.people_within, parameters: *reach}
    method: urban_system
    perimeter: point
    needs: [gazetteer]
    bounds: [0, 100]
    terms:
      en: [share of regional urban population]
      fr: [part de la population urbaine régionale]
      ar: [نسبة سكان الحضر في الجهة]
      pt: [peso na população urbana regional]
      es: [peso en la población urbana regional]
      vi: [tỷ trọng dân số đô thị trong vùng]
      id: [pangsa penduduk regional]

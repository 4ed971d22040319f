group: CUE-NL
labels: {en: Night-time activity, fr: Activité nocturne}
indicators:
  - code: CUE-NL1
    name: night_light_radiance
    labels: {en: Mean night-light radiance, fr: Luminance nocturne moyenne}
    definition: >-
      The mean radiance of a night-light composite, such as VIIRS, over the envelope's land
      where it has data, weighted by area. Negative readings are sensor noise and count as zero.
    unit: nW per cm² per sr
    kind: ratio
    formula: radiance
    raw:
      radiance:
        unit: nW per cm² per sr
        measure: land.lighting.mean
        parameters: {lit_from: 1}
    method: night_lights
    perimeter: envelope
    needs: [night_lights]
    uses: [land_cover, osm, elevation, population, built_up]
    bounds: [0, 1000000]
    band: [0, 1000]
    terms:
      en: [night-time lights, radiance]
      fr: [lumières nocturnes]
      ar: [الأضواء الليلية]
      pt: [luzes noturnas]
      es: [luces nocturnas]
      vi: [ánh sáng ban đêm]
      id: [cahaya malam]

  - code: CUE-NL2
    name: night_light_per_person
    labels: {en: Night light per person, fr: Lumière nocturne par habitant}
    definition: >-
      Radiance times area, summed over the envelope, for each thousand of its grid population.
      Unlike a plain sum of cells, it does not depend on their size. Negative readings count as
      zero.
    unit: W per sr per 1000 people
    kind: ratio
    formula: 1000 * intensity / people
    raw:
      intensity:
        unit: W per sr
        measure: lights.radiance.intensity
        parameters: {lit_from: 1}
      people: {unit: people, cell: [population]}
    method: night_lights
    perimeter: envelope
    needs: [night_lights, population]
    bounds: [0, null]
    band: [0, 50000]
    note: >-
      Ports, stadiums and gas flares shine too, so it is a weak proxy for income.
    terms:
      en: [night lights per capita]
      fr: [lumière nocturne par habitant]
      ar: [نصيب الفرد من الإضاءة الليلية]
      pt: [luz noturna por habitante]
      es: [luz nocturna por habitante]
      vi: [ánh sáng ban đêm bình quân đầu người]
      id: [cahaya malam per kapita]

  - code: CUE-NL3
    name: lit_share
    labels: {en: Lit share of the land, fr: Part éclairée des terres}
    definition: >-
      The land whose night-light radiance is at least 1 nW per cm² per sr, as a share of the
      envelope's land. Land for which the grid has no data is left out.
    unit: "%"
    kind: share
    formula: 100 * (lit / (land - unmapped))
    raw:
      lit:
        unit: km²
        measure: land.lighting.lit_km2
        parameters: {lit_from: 1}
      land:
        unit: km²
        measure: land.lighting.land_km2
        parameters: {lit_from: 1}
      unmapped:
        unit: km²
        measure: land.lighting.unmapped_km2
        parameters: {lit_from: 1}
    method: night_lights
    perimeter: envelope
    needs: [night_lights]
    uses: [land_cover, osm, elevation, population, built_up]
    bounds: [0, 100]
    terms:
      en: [lit area]
      fr: [surface éclairée]
      ar: [المساحة المضاءة]
      pt: [área iluminada]
      es: [superficie iluminada]
      vi: [diện tích được chiếu sáng]
      id: [wilayah bercahaya pada malam hari]

group: CUE-AM
labels: {en: Amenities and employment sites, fr: Équipements et lieux d'emploi}
indicators:
  - code: CUE-AM1
    name: amenity_density
    labels: {en: Amenity density, fr: Densité d'équipements}
    definition: >-
      Mapped places of education, health, eating, shopping, money, civic service, worship and
      leisure per km² of land. A place drawn both as a point and as an area counts once.
    unit: places per km²
    kind: ratio
    formula: mapped / area
    raw:
      mapped:
        unit: places
        measure: amenities.census.amenity_places
        parameters: &places
          # Each kind is a list of classes. A place belongs to the first class that it matches.
          kinds:
            amenity:
              - name: education
                tags: [amenity=school, amenity=kindergarten, amenity=college, amenity=university]
              - name: health
                tags: [amenity=hospital, amenity=clinic, amenity=doctors, amenity=dentist,
                  amenity=health_post, amenity=pharmacy, healthcare=*]
              - name: eating
                tags: [amenity=restaurant, amenity=cafe, amenity=fast_food, amenity=bar,
                  amenity=pub, amenity=food_court]
              - name: shopping
                tags: [amenity=marketplace, shop=*]
              - name: money
                tags: [amenity=bank, amenity=atm, amenity=bureau_de_change,
                  amenity=money_transfer, amenity=mobile_money_agent]
              - name: civic
                tags: [amenity=townhall, amenity=police, amenity=fire_station,
                  amenity=post_office, amenity=courthouse, amenity=community_centre,
                  amenity=social_facility]
              - name: worship
                tags: [amenity=place_of_worship]
              - name: leisure
                tags: [amenity=library, amenity=theatre, amenity=cinema, amenity=arts_centre,
                  tourism=museum, leisure=park, leisure=playground, leisure=sports_centre,
                  leisure=stadium]
            employment:
              - name: government
                tags: [office=government, office=diplomatic, amenity=townhall, amenity=courthouse,
                  amenity=police, amenity=fire_station, amenity=post_office]
              - name: offices
                tags: [office=*, amenity=bank]
              - name: industry
                tags: [man_made=works, industrial=*, landuse=industrial, landuse=quarry]
              - name: crafts
                tags: [craft=*]
              - name: trade
                tags: [shop=*, amenity=marketplace, amenity=fuel]
              - name: hospitality
                tags: [tourism=hotel, tourism=guest_house, tourism=hostel, tourism=motel,
                  amenity=restaurant, amenity=cafe, amenity=fast_food, amenity=bar, amenity=pub]
              - name: education
                tags: [amenity=school, amenity=college, amenity=university]
              - name: health
                tags: [amenity=hospital, amenity=clinic, amenity=doctors, amenity=pharmacy]
            shop:
              - name: shop
                tags: [shop=*]
            finance:
              - name: finance
                tags: [amenity=bank, amenity=atm, amenity=bureau_de_change,
                  amenity=money_transfer, amenity=mobile_money_agent]
            lodging:
              - name: lodging
                tags: [tourism=hotel, tourism=guest_house, tourism=hostel, tourism=motel]
            marketplace:
              - name: marketplace
                tags: [amenity=marketplace]
            higher_education:
              - name: higher_education
                tags: [amenity=university, amenity=college]
          ignored: [shop=vacant, shop=no, office=vacant, office=no, craft=no, healthcare=no]
          land: &land_uses [landuse=industrial, landuse=commercial, landuse=retail]
      area: {unit: km², measure: land.area.land_km2}
    context:
      amenities: {unit: places, measure: amenities.census.amenity_places, parameters: *places}
    checks:
      - &few_places
        code: few_places
        formula: mapped
        range: [5, null]
        text: Fewer than five places of this kind are mapped, so the map may be incomplete.
      - &few_amenities
        code: few_amenities
        formula: amenities
        range: [30, null]
        text: Fewer than 30 amenities are mapped in the envelope, so the map may be incomplete.
    method: amenities
    perimeter: envelope
    needs: [osm]
    uses: [land_cover, elevation, population, built_up]
    bounds: [0, null]
    band: [0, 3000]
    terms:
      en: [amenity density, points of interest]
      fr: [densité d'équipements, services de proximité]
      ar: [كثافة المرافق]
      pt: [densidade de equipamentos]
      es: [densidad de equipamientos]
      vi: [mật độ tiện ích]
      id: [kepadatan fasilitas]

  - code: CUE-AM2
    name: amenity_diversity
    labels: {en: Amenity diversity, fr: Diversité des équipements}
    definition: >-
      Shannon entropy of the mapped amenities over their eight classes, divided by its maximum.
      One class alone gives 0, and equal numbers in every class give 1.
    unit: index
    kind: index
    formula: evenness
    raw:
      evenness: {unit: index, measure: amenities.census.amenity_evenness, parameters: *places}
    context:
      mapped: {unit: places, measure: amenities.census.amenity_places, parameters: *places}
      amenities: {unit: places, measure: amenities.census.amenity_places, parameters: *places}
    checks: [*few_places, *few_amenities]
    method: amenities
    perimeter: envelope
    needs: [osm]
    bounds: [0, 1]
    band: [0, 1]
    terms:
      en: [amenity diversity, mix of services]
      fr: [diversité des équipements, mixité fonctionnelle]
      ar: [تنوع المرافق]
      pt: [diversidade de equipamentos]
      es: [diversidad de equipamientos]
      vi: [đa dạng tiện ích]
      id: [keragaman fasilitas]

  - code: CUE-AM3
    name: employment_site_density
    labels: {en: Employment-site density, fr: Densité des lieux d'emploi}
    definition: >-
      Mapped places of work in government, offices, industry, crafts, trade, hospitality,
      education and health per km² of land. Each site counts once, whatever its size.
    unit: places per km²
    kind: ratio
    formula: mapped / area
    raw:
      mapped: {unit: places, measure: amenities.census.employment_places, parameters: *places}
      area: {unit: km², measure: land.area.land_km2}
    context:
      amenities: {unit: places, measure: amenities.census.amenity_places, parameters: *places}
    checks: [*few_places, *few_amenities]
    method: amenities
    perimeter: envelope
    needs: [osm]
    uses: [land_cover, elevation, population, built_up]
    bounds: [0, null]
    band: [0, 3000]
    note: >-
      OpenStreetMap shows sites and not jobs, and misses most informal work.
    terms:
      en: [employment sites, workplaces]
      fr: [lieux d'emploi, lieux de travail]
      ar: [مواقع العمل]
      pt: [locais de trabalho]
      es: [lugares de trabajo]
      vi: [địa điểm việc làm]
      id: [kepadatan tempat kerja]

  - code: CUE-AM4
    name: employment_site_diversity
    labels: {en: Employment-site diversity, fr: Diversité des lieux d'emploi}
    definition: >-
      Shannon entropy of the mapped places of work over their eight sectors, divided by its
      maximum. One sector alone gives 0, and equal numbers in every sector give 1.
    unit: index
    kind: index
    formula: evenness
    raw:
      evenness: {unit: index, measure: amenities.census.employment_evenness, parameters: *places}
    context:
      mapped: {unit: places, measure: amenities.census.employment_places, parameters: *places}
      amenities: {unit: places, measure: amenities.census.amenity_places, parameters: *places}
    checks: [*few_places, *few_amenities]
    method: amenities
    perimeter: envelope
    needs: [osm]
    bounds: [0, 1]
    band: [0, 1]
    note: >-
      OpenStreetMap shows sites and not jobs, and misses most informal work.
    terms:
      en: [economic diversity, sector mix]
      fr: [diversité économique]
      ar: [التنوع الاقتصادي]
      pt: [diversidade económica]
      es: [diversidad económica]
      vi: [đa dạng kinh tế]
      id: [keragaman tempat kerja]

  - code: CUE-AM5
    name: industrial_commercial_land_share
    labels: {en: Industrial and commercial land, fr: Part des sols industriels et commerciaux}
    definition: >-
      Share of the envelope's land that is mapped as industrial, commercial or retail. Areas are cut
      at the envelope and the shore, and land under two of them counts once.
    unit: "%"
    kind: share
    formula: 100 * (land / area)
    raw:
      land: {unit: km², measure: land.parcels.parcels_km2, parameters: {tags: *land_uses}}
      area: {unit: km², measure: land.area.land_km2}
    context:
      mapped: {unit: places, measure: amenities.census.land_places, parameters: *places}
      amenities: {unit: places, measure: amenities.census.amenity_places, parameters: *places}
    checks: [*few_places, *few_amenities]
    method: amenities
    perimeter: envelope
    needs: [osm]
    uses: [land_cover, elevation, population, built_up]
    bounds: [0, 100]
    band: [0, 100]
    terms:
      en: [industrial land, commercial land]
      fr: [zones industrielles, zones d'activités]
      ar: [الأراضي الصناعية, الأراضي التجارية]
      pt: [solo industrial, área comercial]
      es: [suelo industrial, suelo comercial]
      vi: [đất công nghiệp, đất thương mại]
      id: [lahan industri dan perdagangan]

  - code: CUE-AM6
    name: shop_provision
    labels:
      en: Shops per 100,000 people
      fr: Commerces pour 100 000 habitants
    definition: >-
      Shops of any kind that are not vacant and are mapped inside the envelope, per 100,000 of its
      people. Each place counts once, whatever its size.
    unit: places per 100000 people
    kind: rate
    formula: 100000 * mapped / population
    raw:
      mapped: {unit: places, measure: amenities.census.shop_places, parameters: *places}
      population: {unit: people, cell: [population]}
    context:
      amenities: {unit: places, measure: amenities.census.amenity_places, parameters: *places}
    checks: [*few_places, *few_amenities]
    method: amenities
    perimeter: envelope
    needs: [osm, population]
    bounds: [0, null]
    band: [0, 50000]
    terms:
      en: [shops, retail outlets]
      fr: [commerces, points de vente]
      ar: [المحلات التجارية]
      pt: [lojas, comércio a retalho]
      es: [comercios, tiendas]
      vi: [cửa hàng bán lẻ]
      id: [jumlah toko, sarana perdagangan]

  - code: CUE-AM7
    name: financial_service_provision
    labels:
      en: Financial outlets per 100,000 people
      fr: Points de service financier pour 100 000 habitants
    definition: >-
      Banks, cash machines, exchange offices and money-transfer or mobile-money agents mapped
      inside the envelope, per 100,000 of its people. Each place counts once, whatever its size.
    unit: places per 100000 people
    kind: rate
    formula: 100000 * mapped / population
    raw:
      mapped: {unit: places, measure: amenities.census.finance_places, parameters: *places}
      population: {unit: people, cell: [population]}
    context:
      amenities: {unit: places, measure: amenities.census.amenity_places, parameters: *places}
    checks: [*few_places, *few_amenities]
    method: amenities
    perimeter: envelope
    needs: [osm, population]
    bounds: [0, null]
    band: [0, 10000]
    terms:
      en: [bank branches, cash machines]
      fr: [agences bancaires, distributeurs de billets]
      ar: [فروع البنوك, أجهزة الصراف الآلي]
      pt: [agências bancárias, caixas automáticas]
      es: [sucursales bancarias, cajeros automáticos]
      vi: [chi nhánh ngân hàng, máy rút tiền]
      id: [kantor bank, lembaga keuangan]

  - code: CUE-AM8
    name: lodging_provision
    labels:
      en: Lodgings per 100,000 people
      fr: Hébergements pour 100 000 habitants
    definition: >-
      Hotels, guest houses, hostels and motels mapped inside the envelope, per 100,000 of its
      people. Each place counts once, whatever its size.
    unit: places per 100000 people
    kind: rate
    formula: 100000 * mapped / population
    raw:
      mapped: {unit: places, measure: amenities.census.lodging_places, parameters: *places}
      population: {unit: people, cell: [population]}
    context:
      amenities: {unit: places, measure: amenities.census.amenity_places, parameters: *places}
    checks: [*few_places, *few_amenities]
    method: amenities
    perimeter: envelope
    needs: [osm, population]
    bounds: [0, null]
    band: [0, 20000]
    terms:
      en: [hotels, guest houses]
      fr: [hôtels, établissements d'hébergement]
      ar: [الفنادق, مؤسسات الإيواء]
      pt: [hotéis, alojamento]
      es: [hoteles, alojamientos]
      vi: [khách sạn, cơ sở lưu trú]
      id: [jumlah hotel, akomodasi]

  - code: CUE-AM9
    name: marketplace_provision
    labels:
      en: Marketplaces per 100,000 people
      fr: Marchés pour 100 000 habitants
    definition: >-
      Open or covered marketplaces mapped inside the envelope, per 100,000 of its people. Each
      place counts once, whatever its size.
    unit: places per 100000 people
    kind: rate
    formula: 100000 * mapped / population
    raw:
      mapped: {unit: places, measure: amenities.census.marketplace_places, parameters: *places}
      population: {unit: people, cell: [population]}
    context:
      amenities: {unit: places, measure: amenities.census.amenity_places, parameters: *places}
    checks: [*few_places, *few_amenities]
    method: amenities
    perimeter: envelope
    needs: [osm, population]
    bounds: [0, null]
    band: [0, 2000]
    terms:
      en: [marketplaces, public markets]
      fr: [marchés, souks]
      ar: [الأسواق]
      pt: [mercados, feiras]
      es: [mercados, ferias]
      vi: [chợ]
      id: [jumlah pasar]

  - code: CUE-AM10
    name: higher_education_provision
    labels:
      en: Higher-education sites per 100,000 people
      fr: Sites d'enseignement supérieur pour 100 000 habitants
    definition: >-
      University and college sites mapped inside the envelope, per 100,000 of its people. Each
      place counts once, whatever its size.
    unit: places per 100000 people
    kind: rate
    formula: 100000 * mapped / population
    raw:
      mapped: {unit: places, measure: amenities.census.higher_education_places, parameters: *places}
      population: {unit: people, cell: [population]}
    context:
      amenities: {unit: places, measure: amenities.census.amenity_places, parameters: *places}
    checks: [*few_places, *few_amenities]
    method: amenities
    perimeter: envelope
    needs: [osm, population]
    bounds: [0, null]
    band: [0, 2000]
    terms:
      en: [universities, colleges]
      fr: [universités, établissements d'enseignement supérieur]
      ar: [الجامعات, مؤسسات التعليم العالي]
      pt: [universidades, ensino superior]
      es: [universidades, educación superior]
      vi: [trường đại học, cao đẳng]
      id: [jumlah perguruan tinggi]

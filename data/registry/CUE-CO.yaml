group: CUE-CO
labels: {en: Connectivity and logistics, fr: Connectivité et logistique}
indicators:
  - code: CUE-CO1
    name: household_internet_access
    labels: {en: Households with internet access, fr: Ménages ayant accès à Internet}
    definition: >-
      Private households with access to the internet at home, by a fixed or mobile connection, as
      a share of all private households, from the latest census or household survey. Counts of
      subscriptions, and rates for fixed lines alone, do not count.
    unit: "%"
    kind: share
    formula: share
    raw:
      share: {unit: "%", about: households with internet access at home}
    tiers: [city, district]
    bounds: [0, 100]
    band: [1, 100]
    standard: ISO 37120 telecommunication
    terms:
      en: [households with internet access, internet at home]
      fr: [ménages ayant accès à Internet, connexion Internet]
      ar: [الأسر المتصلة بالإنترنت, الأسر التي تتوفر على الأنترنت]
      pt: [agregados familiares com internet, acesso à internet]
      es: [hogares con acceso a internet, servicio de internet]
      vi: [hộ có kết nối internet, tỷ lệ hộ sử dụng internet]
      id: [rumah tangga yang mengakses internet, akses internet]
    tables:
      topic:
        - en: internet
          fr: internet
          es: internet
          pt: internet
          ar: إنترنت
          vi: internet, kết nối mạng
          id: internet
      printed:
        - en: households with internet, households with internet access, household internet access,
            internet access at home
          fr: ménages ayant accès à internet, ménages connectés à internet,
            ménages disposant d'internet
          es: hogares con internet, hogares con acceso a internet, viviendas con internet,
            cobertura de internet, VPH_INTER
          pt: domicílios com internet, domicílios com acesso à internet,
            agregados com acesso à internet
          ar: نسبة الأسر التي لديها إنترنت, الأسر المتصلة بالإنترنت
          vi: tỷ lệ hộ có kết nối internet, hộ gia đình có internet
          id: rumah tangga yang mengakses internet, rumah tangga dengan akses internet
      numerator:
        named:
          - having
          - en: internet, with internet, internet access, internet connection
            fr: internet, connexion internet, accès à internet
            es: internet, conexión a internet, disponen de internet, servicio de internet,
              VPH_INTER
            pt: internet, acesso à internet, conexão à internet, ligação à internet
            ar: إنترنت, خدمة الإنترنت, اتصال بالإنترنت
            vi: internet, kết nối internet
            id: internet, akses internet
      denominator:
        named: [households, homes, total]
      others:
        - lacking
        - en: no internet, without internet, no access to internet
          fr: sans internet, pas d'internet
          es: sin internet, no tiene internet, no disponen de internet
          pt: sem internet, sem acesso à internet
          ar: بدون إنترنت, لا يوجد إنترنت
          vi: không có internet
          id: tanpa internet, tidak mengakses internet
      never:
        - en: subscriptions, subscribers, fixed internet, fixed broadband, internet users,
            individuals, population aged, schools
          fr: abonnements, abonnés, internet fixe, internautes, individus, écoles
          es: suscripciones, abonados, internet fijo, usuarios, personas que usan, escuelas
          pt: assinantes, subscritores, banda larga fixa, utilizadores, pessoas que utilizaram,
            escolas
          ar: اشتراكات, مشتركين, الإنترنت الثابت, مستخدمي, الأفراد, المدارس
          vi: thuê bao, cố định, người sử dụng, trường học
          id: pelanggan, internet kabel, penduduk berumur, sekolah

  - code: CUE-CO2
    name: mobile_phone_ownership
    labels: {en: Mobile phone ownership, fr: Possession d'un téléphone portable}
    definition: >-
      Residents who own a working mobile phone of any kind, as a share of all residents old enough
      to be asked, both sexes, from the latest census or household survey. Counts of SIM cards and
      shares of households do not count.
    unit: "%"
    kind: share
    formula: share
    raw:
      share: {unit: "%", about: people who own a mobile phone}
    tiers: [city, district]
    bounds: [0, 100]
    band: [15, 100]
    note: >-
      The youngest age asked differs between countries.
    standard: SDG 5.b.1
    terms:
      en: [mobile phone ownership, own a mobile phone]
      fr: [possession d'un téléphone portable, téléphone mobile personnel]
      ar: [امتلاك هاتف محمول, التوفر على هاتف نقال]
      pt: [posse de telefone celular, posse de telemóvel]
      es: [tenencia de teléfono celular, celular activado]
      vi: [sở hữu điện thoại di động, tỷ lệ người có điện thoại di động]
      id: [memiliki telepon seluler]
    tables:
      topic:
        - en: mobile phone, cell phone, cellphone, cellular phone
          fr: téléphone portable, téléphone mobile
          es: celular, teléfono móvil
          pt: celular, telemóvel, telefone móvel
          ar: هاتف محمول, هاتف نقال, جوال
          vi: điện thoại di động
          id: telepon seluler, ponsel, HP
      printed:
        - en: mobile phone ownership, population owning a mobile phone,
            persons who own a mobile phone, individuals owning a mobile phone
          fr: personnes possédant un téléphone portable, possession d'un téléphone mobile,
            taux d'équipement individuel en mobile
          es: personas que tienen celular, población con teléfono celular,
            tenencia de celular activado
          pt: pessoas com telefone celular, posse de telefone móvel celular para uso pessoal,
            população com telemóvel
          ar: نسبة الأفراد الذين يمتلكون هاتفا محمولا, امتلاك الهاتف المحمول
          vi: tỷ lệ người có điện thoại di động, dân số sở hữu điện thoại di động
          id: penduduk yang memiliki telepon seluler,
            penduduk yang memiliki/menguasai telepon seluler
      numerator:
        named:
          - having
          - en: own a mobile phone, owning a mobile phone
            fr: possède un téléphone portable
            es: tiene celular
            pt: tinham telefone celular
            ar: يمتلك هاتفا محمولا
            vi: có điện thoại di động
            id: memiliki telepon seluler
      denominator:
        named: [people, total]
      others: [lacking]
      never:
        - households
        - homes
        - en: SIM cards, subscriptions, subscribers, smartphone, used a mobile phone
          fr: cartes SIM, abonnements, abonnés, smartphone
          es: tarjetas SIM, líneas, abonados, teléfono inteligente
          pt: cartão SIM, assinantes, subscritores, smartphone
          ar: اشتراكات, مشتركين, خطوط, هاتف ذكي
          vi: thuê bao, điện thoại thông minh
          id: pelanggan, kartu SIM, menggunakan telepon seluler

  - code: CUE-CO3
    name: port_cargo
    labels: {en: Port cargo, fr: Trafic portuaire de marchandises}
    definition: >-
      The gross mass of goods loaded and unloaded in one calendar year at the sea and river ports
      within the city, foreign, coastal and transit trade together. Fish landings and counts of
      containers are left out. A city with no port has no value.
    unit: tonnes per year
    kind: count
    formula: cargo
    raw:
      cargo: {unit: tonnes per year, about: goods loaded and unloaded in one year}
    tiers: [city, district]
    bounds: [0, 3000000000]
    band: [1000, 250000000]
    standard: SDG 9.1.2 (component)
    terms:
      en: [cargo throughput, port traffic, cargo handled]
      fr: [trafic portuaire, trafic de marchandises, tonnage manutentionné]
      ar: [الرواج المينائي, حركة البضائع بالموانئ]
      pt: [carga manuseada, manuseamento portuário]
      es: [carga movilizada, movimiento de carga portuaria]
      vi: [hàng hóa thông qua cảng, sản lượng hàng qua cảng]
      id: [bongkar muat barang, arus barang pelabuhan]
    tables:
      topic:
        - en: port, harbour, seaport, maritime
          fr: port, portuaire, maritime
          es: puerto, portuario, marítimo
          pt: porto, portuária, marítimo
          ar: ميناء, الموانئ
          vi: cảng, cảng biển
          id: pelabuhan
      printed:
        - en: cargo throughput, port throughput, total cargo handled, port traffic
          fr: trafic portuaire, trafic global du port, tonnage manutentionné
          es: movimiento de carga portuaria, carga movilizada, tráfico portuario
          pt: movimentação portuária, carga manuseada, movimentação de cargas
          ar: حركة البضائع بالميناء, البضائع المتداولة, الرواج المينائي
          vi: hàng hóa thông qua cảng, sản lượng hàng qua cảng
          id: bongkar muat barang, arus barang pelabuhan
      numerator:
        add:
          - en: loaded, unloaded, discharged
            fr: embarquées, débarquées, embarquements, débarquements
            es: embarcada, desembarcada, cargada, descargada
            pt: embarcada, desembarcada, carregada, descarregada
            ar: المشحونة, المفرغة
            vi: hàng xếp, hàng dỡ
            id: bongkar, muat
      never:
        - part_year
        - en: TEU, passengers, vessels, fish landings, airport, capacity
          fr: EVP, passagers, navires, pêche, aéroport, capacité
          es: TEU, pasajeros, naves, pesca, aeropuerto, capacidad
          pt: TEU, passageiros, navios, pescado, aeroporto, capacidade
          ar: حاوية مكافئة, الركاب, السفن, الصيد, مطار
          vi: TEU, hành khách, lượt tàu, hàng không
          id: TEU, penumpang, kunjungan kapal, bandara

  - code: CUE-CO4
    name: air_passengers
    labels: {en: Airport passengers, fr: Trafic aérien de passagers}
    definition: >-
      Passengers arriving and departing on commercial flights, domestic and international, in one
      calendar year at the airports within 50 km of the city's centre in a straight line.
      Passengers in direct transit are left out. A city with no such airport has no value.
    unit: passengers per year
    kind: count
    formula: passengers
    raw:
      passengers: {unit: passengers per year, about: commercial arrivals and departures in one year}
    tiers: [city, district, province]
    bounds: [0, 300000000]
    band: [500, 70000000]
    standard: SDG 9.1.2 (component)
    terms:
      en: [airport passenger traffic, passenger throughput, air passengers]
      fr: [trafic aérien de passagers, passagers par aéroport]
      ar: [حركة الركاب بالمطارات, حركة النقل الجوي للمسافرين]
      pt: [tráfego aéreo de passageiros, passageiros embarcados e desembarcados]
      es: [tráfico aéreo de pasajeros, pasajeros por aeropuerto]
      vi: [hành khách qua cảng hàng không, sản lượng hành khách hàng không]
      id: [penumpang pesawat, penumpang angkutan udara]
    tables:
      topic:
        - en: airport, air traffic, air transport, flights
          fr: aéroport, trafic aérien, transport aérien
          es: aeropuerto, tráfico aéreo, transporte aéreo
          pt: aeroporto, tráfego aéreo, transporte aéreo
          ar: مطار, المطارات, النقل الجوي
          vi: sân bay, cảng hàng không
          id: bandara, bandar udara, angkutan udara
      printed:
        - en: air passengers, airport passengers, air passenger traffic
          fr: passagers aériens, trafic aérien de passagers
          es: pasajeros aéreos, tráfico aéreo de pasajeros
          pt: passageiros aéreos, tráfego aéreo de passageiros
          ar: حركة الركاب بالمطار, المسافرون جوا
          vi: hành khách qua cảng hàng không
          id: penumpang pesawat, penumpang angkutan udara
      numerator:
        named:
          - en: passengers, total passengers, passenger movements
            fr: passagers, total des passagers
            es: pasajeros, total de pasajeros
            pt: passageiros, total de passageiros
            ar: الركاب, المسافرون, إجمالي الركاب
            vi: hành khách, lượt khách
            id: penumpang, jumlah penumpang
        add:
          - en: arriving passengers, departing passengers, embarked, disembarked
            fr: passagers à l'arrivée, passagers au départ
            es: pasajeros llegados, pasajeros salidos, embarcados, desembarcados
            pt: embarcados, desembarcados
            ar: القادمون, المغادرون
            vi: khách đến
            id: penumpang datang, penumpang berangkat
        less:
          - en: direct transit, transit
            fr: transit
            es: en tránsito
            pt: em trânsito
            ar: العابرون, ترانزيت
            vi: quá cảnh
            id: transit
      never:
        - part_year
        - en: aircraft movements, freight, cargo, capacity
          fr: mouvements d'avions, fret, capacité
          es: operaciones, carga, capacidad
          pt: aeronaves, carga, capacidade
          ar: حركة الطائرات, البضائع, الطاقة الاستيعابية
          vi: chuyến bay, hàng hóa, công suất
          id: bagasi, kargo, kapasitas

  - code: CUE-CO5
    name: rail_boardings
    labels: {en: Rail boardings per person, fr: Départs en train par habitant}
    definition: >-
      Passengers boarding intercity and regional trains at the city's stations in one calendar
      year, divided by the census population. Arrivals, metros and trams are left out. A city with
      no passenger station has no value.
    unit: boardings per person
    kind: rate
    formula: boardings / people
    raw:
      boardings: {unit: boardings, about: passengers boarding trains in one year}
      people: {unit: people, about: census population, cell: [census_population]}
    tiers: [city]
    bounds: [0, null]
    band: [0, 150]
    standard: SDG 9.1.2 (related)
    terms:
      en: [rail passengers, passengers by station]
      fr: [voyageurs par gare, trafic ferroviaire de voyageurs]
      ar: [ركاب السكك الحديدية, المسافرون عبر القطار]
      pt: [passageiros ferroviários, transporte ferroviário de passageiros]
      es: [pasajeros por ferrocarril, pasajeros de tren]
      vi: [hành khách đường sắt, hành khách đi tàu]
      id: [penumpang kereta api]
    tables:
      topic:
        - en: rail, railway, train
          fr: ferroviaire, chemin de fer, train, gare
          es: ferroviario, ferrocarril, tren
          pt: ferroviário, caminhos de ferro, comboio, trem
          ar: السكك الحديدية, قطار
          vi: đường sắt, tàu hỏa
          id: kereta api, stasiun
      numerator:
        raw: boardings
        named:
          - en: boardings, passengers boarding, departing passengers, originating passengers
            fr: voyageurs au départ, montées, voyageurs embarqués
            es: pasajeros embarcados, pasajeros subidos, abordajes
            pt: passageiros embarcados, embarques
            ar: الركاب المغادرون, المسافرون المغادرون
            vi: hành khách lên tàu, hành khách đi tàu
            id: penumpang berangkat, penumpang naik
      never:
        - part_year
        - en: metro, tram, passenger-km, freight
          fr: métro, tramway, voyageurs-km, fret
          es: metro, tranvía, pasajeros-km, carga
          pt: metrô, VLT, passageiros-km, carga
          ar: مترو, ترام, البضائع
          vi: đường sắt đô thị, luân chuyển, hàng hóa
          id: MRT, LRT, barang

  - code: CUE-CO6
    name: hotel_nights
    labels: {en: Visitor nights per person, fr: Nuitées touristiques par habitant}
    definition: >-
      Nights spent by domestic and foreign guests in the city's registered hotels and similar
      establishments in one calendar year, divided by the census population. Each guest counts
      once for each night. Arrivals, rooms sold and stays in private homes do not count.
    unit: nights per person
    kind: rate
    formula: nights / people
    raw:
      nights: {unit: nights, about: guest nights in registered accommodation in one year}
      people: {unit: people, about: census population, cell: [census_population]}
    tiers: [city]
    bounds: [0, null]
    band: [0.005, 60]
    standard: ISO 37120 economy
    terms:
      en: [guest nights, overnight stays, tourist nights]
      fr: [nuitées, nuitées dans les établissements d'hébergement classés]
      ar: [الليالي السياحية, ليالي المبيت]
      pt: [dormidas, dormidas em estabelecimentos hoteleiros]
      es: [pernoctaciones, pernoctaciones en establecimientos de alojamiento]
      vi: [ngày khách do cơ sở lưu trú phục vụ, số đêm lưu trú]
      id: [malam tamu, tamu menginap]
    tables:
      numerator:
        raw: nights
        named:
          - en: guest nights, overnight stays, bed nights, nights spent, tourist nights
            fr: nuitées, nuitées touristiques, nombre de nuitées
            es: pernoctaciones, noches de huésped, turistas noche
            pt: dormidas, pernoites
            ar: الليالي السياحية, ليالي المبيت, المبيتات
            vi: ngày khách, số ngày khách lưu trú
            id: malam tamu, jumlah malam menginap
      never:
        - part_year
        - en: room nights, available, average length of stay, occupancy rate
          fr: disponibles, durée moyenne de séjour, taux d'occupation
          es: disponibles, estancia media, promedio, tasa de ocupación
          pt: disponíveis, estada média, taxa de ocupação
          ar: المتاحة, متوسط الإقامة, نسبة الإشغال
          vi: bình quân, công suất
          id: malam kamar, rata-rata lama menginap, tingkat penghunian
